import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import { cache } from "./api/cache";
import { adoptCredentials } from "./api/credentials";
import { adoptEarlierTaps, RESEND_MS, resend } from "./api/outbox";
import { App } from "./app/App";
import { ignoreDoubleTaps, ignoreHeldKeys } from "./app/doubleTap";
import { startTranslating } from "./app/language";
import { startTheming } from "./app/theme";

adoptCredentials();
ignoreDoubleTaps();
ignoreHeldKeys();
startTheming();
adoptEarlierTaps();
setInterval(resend, RESEND_MS);

// A link opened in the tab that already shows its page changes only the fragment.
addEventListener("hashchange", () => {
  adoptCredentials();
  cache.invalidateQueries();
});
addEventListener("online", resend);

startTranslating().then(() =>
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={cache}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
