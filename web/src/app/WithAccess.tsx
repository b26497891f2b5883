import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { cache } from "../api/cache";
import { keepToken } from "../api/credentials";
import { useAccess } from "../api/reads";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";
import { Waiting } from "../ui/Waiting";

/** Shows its children to whoever may write, and asks anyone else for the token. */
export function WithAccess({ game, children }: { game?: string; children: ReactNode }) {
  const { t } = useTranslation();
  const access = useAccess(game);
  const [token, setToken] = useState("");
  const [tried, setTried] = useState(false);
  if (!access.data) return <Waiting query={access} />;
  if (access.data.allowed) return children;

  async function unlock() {
    keepToken(token);
    await cache.invalidateQueries({ queryKey: ["access"] });
    setTried(true);
  }

  return (
    <Form action={t("access.unlock")} onSubmit={unlock}>
      <p>{game ? t("access.forGame") : t("access.forService")}</p>
      <TextField
        label={t("access.token")}
        type="password"
        required
        value={token}
        onChange={setToken}
        error={tried ? t("access.wrong") : undefined}
      />
    </Form>
  );
}
