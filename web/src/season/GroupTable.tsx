import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useReadsAll } from "../api/reads";
import { playerPath } from "../players/names";
import "./season.css";

type Props<Row> = {
  rows: Row[];
  columns: { heading: string; cell: (row: Row) => string | number; isChief?: boolean }[];
  /** The line under a name, such as what decided its place. */
  note: (row: Row) => string | null;
  /** How many of the first rows go through. */
  through?: number;
};

export function GroupTable<Row extends { player: string }>(props: Props<Row>) {
  const [{ t }, readsAll] = [useTranslation(), useReadsAll()];
  const { rows, columns, note, through } = props;
  return (
    <table className="figures standings">
      <thead>
        <tr>
          <th scope="col">{t("players.player")}</th>
          {columns.map(({ heading }) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows
          .map((row, at) => ({ row, rank: at + 1 }))
          .map(({ row, rank }) => (
            <tr key={rank} className={rank - 1 === through ? "below-the-cut" : undefined}>
              <th scope="row">
                <span className="rank">{rank}</span>
                {row.player.includes(" / ") || !readsAll ? (
                  row.player
                ) : (
                  <Link href={playerPath(row.player)}>{row.player}</Link>
                )}
                {note(row) && <small className="muted">{note(row)}</small>}
              </th>
              {columns.map(({ heading, cell, isChief }) => (
                <td key={heading} className={isChief ? undefined : "plain"}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
      </tbody>
    </table>
  );
}
