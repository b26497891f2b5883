import { type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "wouter";
import { useAccess } from "../api/reads";
import { memberKey } from "../api/secrets";
import { Confirmation } from "../ui/Confirmation";
import { Select } from "../ui/fields";
import { NavLink } from "../ui/NavLink";
import { Connection } from "./Connection";
import { chooseLanguage, LANGUAGES } from "./language";
import { useSharedValue } from "./sharedValues";
import { THEMES, theme } from "./theme";
import { AllUnsent } from "./Unsent";
import { RefusedLink, UnlessLocked } from "./WithAccess";

export function Frame({ children }: { children: ReactNode }) {
  const { t, i18n } = useTranslation();
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  const isPad = location.endsWith("/score");
  const isMember = Boolean(useSharedValue(memberKey));
  const isLocked = useAccess().data?.isLocked;
  const shown = useRef(location);

  // A page load would do this by itself, and screen readers depend on it.
  useEffect(() => {
    if (shown.current === location) return;
    shown.current = location;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [location]);

  return (
    <>
      <header className={isPad ? "masthead above-pad" : "masthead"}>
        <Link href="/" className="brand">
          <img src="/assets/favicon.svg" alt="" width={26} height={26} />
          scorelog
        </Link>
        <nav aria-label={t("nav.site")}>
          {isMember && <NavLink href="/me">{t("nav.mine")}</NavLink>}
          {!isLocked && (
            <>
              <NavLink href="/">{t("nav.games")}</NavLink>
              <NavLink href="/season">{t("season.title")}</NavLink>
              <NavLink href="/players">{t("nav.players")}</NavLink>
            </>
          )}
          {!isMember && <NavLink href="/dice">{t("nav.dice")}</NavLink>}
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <RefusedLink />
        <UnlessLocked>{children}</UnlessLocked>
      </main>
      <Confirmation />
      {/* The pad has no room to spare, and says both by itself. */}
      <aside className="at-the-foot" aria-label={t("unsent.title")}>
        <Connection isSilent={isPad} />
        {!isPad && <AllUnsent />}
      </aside>
      <footer className="colophon">
        <Select
          label={t("language")}
          value={i18n.language}
          options={Object.entries(LANGUAGES)}
          onChange={chooseLanguage}
        />
        <Select
          label={t("theme.label")}
          value={useSharedValue(theme)}
          options={THEMES.map((name) => [name, t(`theme.${name}`)])}
          onChange={(name) => theme.set(name)}
        />
        <a href="/docs">API</a>
      </footer>
    </>
  );
}
