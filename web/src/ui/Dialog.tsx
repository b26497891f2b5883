import { type ReactNode, useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";

type Props = { label: string; isQuestion?: boolean; onClose: () => void; children: ReactNode };

/** It stands in for `<dialog>`, which the oldest of the supported browsers lack. */
export function Dialog({ label, isQuestion, onClose, children }: Props) {
  const sheet = useRef<HTMLDivElement>(null);
  const [opener] = useState(document.activeElement as HTMLElement);

  useEffect(() => {
    const page = document.getElementById("root");
    page?.setAttribute("inert", "");
    if (!sheet.current?.contains(document.activeElement)) sheet.current?.focus();
    return () => {
      page?.removeAttribute("inert");
      opener.focus({ preventScroll: true });
    };
  }, []);

  const role = {
    role: isQuestion ? "alertdialog" : "dialog",
    "aria-modal": true,
    "aria-label": label,
  };
  return createPortal(
    <div className="backdrop">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: its role is among the spread */}
      <div
        ref={sheet}
        className="panel"
        tabIndex={-1}
        {...role}
        onKeyDown={({ key }) => key === "Escape" && onClose()}
      >
        {children}
      </div>
    </div>,
    document.body,
  );
}
