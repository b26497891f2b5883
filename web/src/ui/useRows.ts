import { useState } from "react";

/** The rows of a form that can grow and shrink, each with a key that lasts. */
export function useRows<Row extends object>(initial: Row[]) {
  const [rows, setRows] = useState(() => initial.map((row, key) => ({ ...row, key })));
  return {
    rows,
    add: (row: Row) =>
      setRows((all) => [...all, { ...row, key: Math.max(...all.map(({ key }) => key)) + 1 }]),
    remove: (key: number) => setRows((all) => all.filter((row) => row.key !== key)),
    rotate: () => setRows((all) => [...all.slice(1), ...all.slice(0, 1)]),
    change: (key: number, change: Partial<Row>) =>
      setRows((all) => all.map((row) => (row.key === key ? { ...row, ...change } : row))),
    changeAll: (change: Partial<Row>) =>
      setRows((all) => all.map((row) => ({ ...row, ...change }))),
  };
}
