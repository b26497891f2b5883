import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { SharedValue, useSharedValue } from "../app/sharedValues";
import { Dialog } from "./Dialog";

type Question = { question: string; action: string; resolve: (yes: boolean) => void };

const asked = new SharedValue<Question | undefined>(undefined);

/** Resolves to whether the user chose `action`. */
export const confirmed = (question: string, action: string) =>
  new Promise<boolean>((resolve) => asked.set({ question, action, resolve }));

function answer(yes: boolean) {
  asked.get()?.resolve(yes);
  asked.set(undefined);
}

export function Confirmation() {
  const { t } = useTranslation();
  const [open, [location]] = [useSharedValue(asked), useLocation()];
  useEffect(() => answer(false), [location]);
  if (!open) return null;
  return (
    <Dialog label={open.question} isQuestion onClose={() => answer(false)}>
      <p>{open.question}</p>
      <div className="pair">
        <button type="button" onClick={() => answer(false)}>
          {t("cancel")}
        </button>
        <button type="button" className="primary" onClick={() => answer(true)}>
          {open.action}
        </button>
      </div>
    </Dialog>
  );
}
