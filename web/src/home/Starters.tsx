import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { usePluginKinds } from "../api/reads";
import { kindName } from "../game/titles";
import { KindIcon } from "./KindIcon";

const STARTERS = [
  { kind: "tennis", also: "simulation", href: "/new/simulation" },
  { kind: "poker", also: "comparison", href: "/new/comparison" },
  { kind: "ledger", also: "equity", href: "/equity" },
  { kind: "yahtzee", also: "dice", href: "/dice" },
] as const;

export function Starters() {
  const [{ t }, kinds] = [useTranslation(), usePluginKinds(true).data];
  return (
    <ul className="starters">
      {STARTERS.map(({ kind, also, href }) => (
        <li key={kind} className={kind}>
          <Link href={`/new/${kind}`} className="starter">
            <KindIcon kind={kind} />
            <strong>{t(`start.${kind}`)}</strong>
            <span>{t(`home.pitch.${kind}`)}</span>
          </Link>
          <Link href={href} className="also">
            {t(`start.${also}`)}
          </Link>
        </li>
      ))}
      {kinds?.map(({ kind }) => (
        <li key={kind}>
          <Link href={`/new/game/${kind}`} className="starter">
            <KindIcon kind={kind as never} />
            <strong>{kindName(kind, t)}</strong>
          </Link>
        </li>
      ))}
    </ul>
  );
}
