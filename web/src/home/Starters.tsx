import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { KindIcon } from "./KindIcon";

const STARTERS = [
  { kind: "tennis", also: "simulation", href: "/new/simulation" },
  { kind: "poker", also: "comparison", href: "/new/comparison" },
  { kind: "yahtzee", also: "dice", href: "/dice" },
] as const;

export function Starters() {
  const { t } = useTranslation();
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
    </ul>
  );
}
