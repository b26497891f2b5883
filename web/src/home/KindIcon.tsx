import { kindOf } from "../kinds";

export function KindIcon({ kind }: { kind: string }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={kindOf({ kind }).icon} />
    </svg>
  );
}
