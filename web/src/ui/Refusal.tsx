import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { phraseOf } from "./phrases";

export type Trouble = Error | string | null | undefined;

/** It brings itself into view, since the button that led to it would otherwise seem dead. */
export function Refusal({ error, id }: { error: Trouble; id?: string }) {
  const { t } = useTranslation();
  const element = useRef<HTMLParagraphElement>(null);
  const words = error instanceof Error ? phraseOf(error, t) : error;

  useEffect(() => {
    if (!words) return;
    element.current?.closest("details")?.setAttribute("open", "");
    element.current?.scrollIntoView({ block: "nearest" });
  }, [words]);

  if (!words) return null;
  return (
    <p ref={element} id={id} className="refusal" role="alert">
      {words}
    </p>
  );
}
