import { type ReactNode, useEffect } from "react";
import { SharedValue } from "../app/sharedValues";

type Props = { title: string; narrow?: boolean; className?: string; children: ReactNode };

/** The heading of the screen that is shown. */
export const shownTitle = new SharedValue("");

export function Page({ title, narrow, className = "", children }: Props) {
  useEffect(() => {
    shownTitle.set(title);
    document.title = `${title} · scorelog`;
  }, [title]);
  return (
    <div className={`page ${narrow ? "narrow" : ""} ${className}`}>
      <h1>{title}</h1>
      {children}
    </div>
  );
}

/** What a button is doing, shown once that has taken long enough to be noticed. */
export function Working({ children }: { children: ReactNode }) {
  return (
    <p className="working late" role="status">
      {children}
    </p>
  );
}

export function Panel({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="panel">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
