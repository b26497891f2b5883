/** The rows of a form that can grow and shrink, each with a key that lasts. */

export type Keyed<Row> = Row & { key: number };

export const withRow = <Row>(rows: Keyed<Row>[], row: Row): Keyed<Row>[] => [
  ...rows,
  { ...row, key: Math.max(0, ...rows.map(({ key }) => key)) + 1 },
];

export const without = <Row>(rows: Keyed<Row>[], key: number) =>
  rows.filter((row) => row.key !== key);

export const withChange = <Row>(rows: Keyed<Row>[], key: number, change: Partial<Row>) =>
  rows.map((row) => (row.key === key ? { ...row, ...change } : row));
