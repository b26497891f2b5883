import type { ParseKeys } from "i18next";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useAccess } from "../api/reads";
import { WithAccess } from "../app/WithAccess";
import { kindName, kindsWith } from "../kinds";
import { usePluginKinds } from "../plugin/reads";
import { KindIcon } from "./KindIcon";

export function Starters() {
  const [{ t }, kinds] = [useTranslation(), usePluginKinds(true).data];
  const starters = kindsWith("starter");
  if (useAccess().data?.allowed === false)
    return (
      <>
        <div className="row">
          {starters
            .filter(([, { href }]) => !href.startsWith("/new/"))
            .map(([, { also, href }]) => (
              <Link key={href} href={href} className="button">
                {t(also)}
              </Link>
            ))}
        </div>
        <details className="panel">
          <summary>{t("access.forTheHost")}</summary>
          <WithAccess>{null}</WithAccess>
        </details>
      </>
    );
  return (
    <ul className="starters">
      {starters.map(([kind, { also, href }]) => (
        <li key={kind} className={kind}>
          <Link href={`/new/${kind}`} className="starter">
            <KindIcon kind={kind} />
            <strong>{t(`start.${kind}` as ParseKeys)}</strong>
            <span>{t(`home.pitch.${kind}` as ParseKeys)}</span>
          </Link>
          <Link href={href} className="also">
            {t(also)}
          </Link>
        </li>
      ))}
      {kinds?.map(({ kind }) => (
        <li key={kind}>
          <Link href={`/new/game/${kind}`} className="starter">
            <KindIcon kind={kind} />
            <strong>{kindName(kind, t)}</strong>
          </Link>
        </li>
      ))}
    </ul>
  );
}
