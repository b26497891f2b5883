import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import { cache } from "./api/cache";
import { adoptCredentials } from "./api/credentials";
import { App } from "./app/App";
import { ignoreDoubleTaps } from "./app/doubleTap";
import { startTranslating } from "./app/language";
import { startTheming } from "./app/theme";
import { sendAllTaps } from "./tennis/outbox";

adoptCredentials();
ignoreDoubleTaps();
startTheming();
sendAllTaps();

// A link opened in the tab that already shows its page changes only the fragment.
addEventListener("hashchange", () => {
  adoptCredentials();
  cache.invalidateQueries();
});
addEventListener("online", sendAllTaps);

startTranslating().then(() =>
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={cache}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
