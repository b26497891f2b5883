import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { cache } from "../api/cache";
import { linkRefused, offer } from "../api/credentials";
import { useAccess } from "../api/reads";
import { keysFor, memberKey, subjectOf } from "../api/secrets";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { useSharedValue } from "./sharedValues";

type Props = {
  game?: string;
  /** Whether to show the children until the service has answered. */
  presumed?: boolean;
  children: ReactNode;
};

/** Shows its children to whoever may write, and asks anyone else for the token. */
export function WithAccess({ game, presumed, children }: Props) {
  const { t } = useTranslation();
  const access = useAccess(game);
  const [token, setToken] = useState("");
  const [tried, setTried] = useState<string>();
  if (access.data?.allowed ?? presumed) return children;
  if (!access.data) return <Waiting query={access} />;

  async function unlock() {
    offer({ secret: token.trim() });
    await cache.invalidateQueries({ queryKey: ["access"] });
    cache.invalidateQueries({ predicate: ({ state }) => state.status === "error" });
    setTried(token);
  }

  return (
    <Form action={t("access.unlock")} onSubmit={unlock} error={access.error}>
      {memberKey.get() && !access.data.member && (
        <p className="notice">{t("errors.key_revoked")}</p>
      )}
      <p>{t(`access.${game ? "forGame" : access.data.isLocked ? "forPrivate" : "forService"}`)}</p>
      <TextField
        label={t("access.token")}
        type="password"
        required
        value={token}
        onChange={setToken}
        error={tried === token && !access.error ? t("access.wrong") : undefined}
      />
    </Form>
  );
}

/** On a private service, shows its children only where this browser has a key that may read. */
export function UnlessLocked({ children }: { children: ReactNode }) {
  const { t } = useTranslation();
  const [[path], isLocked] = [useLocation(), useAccess().data?.isLocked];
  if (!isLocked || path === "/dice" || path === "/me" || keysFor(subjectOf(path)).length)
    return children;
  return (
    <Page title={t("access.private")} narrow>
      <WithAccess>{null}</WithAccess>
    </Page>
  );
}

export function RefusedLink() {
  const { t } = useTranslation();
  useAccess(); // It tries the link's token, also on a page that needs none.
  if (!useSharedValue(linkRefused)) return null;
  return (
    <div className="refusal row spread">
      <p role="alert">{t("access.wrongLink")}</p>
      <button type="button" onClick={() => linkRefused.set(false)}>
        {t("close")}
      </button>
    </div>
  );
}

/** Leaves out what only the host can do, once it is known that this browser is not the host's. */
export const ForTheHost = ({ children }: { children: ReactNode }) =>
  useAccess().data?.allowed === false ? null : children;
