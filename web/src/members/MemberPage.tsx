import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { checkMember } from "../api/credentials";
import { useAccess } from "../api/reads";
import { useSharedValue } from "../app/sharedValues";
import {
  type Competition,
  type Fixture,
  isToPlay,
  saved,
  sideOf,
  useCompetitions,
} from "../competition/data";
import { Chosen } from "../competition/FixtureList";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";

/** Where a member's link leads: their own fixtures and results, of every season. */
export function MemberPage() {
  const { t } = useTranslation();
  const query = useQuery({
    queryKey: ["access", "member", "own"],
    queryFn: checkMember,
  });
  const [member, news] = [query.data, useSharedValue(saved)];
  const own = useCompetitions({ player: member?.id }, Boolean(member));
  const isHost = useAccess().data?.allowed;
  useEffect(() => () => saved.set(""), []);

  if (!member)
    return (
      <Page title={t("nav.mine")} narrow>
        {member === null ? (
          <p className="notice">{t("members.noLink")}</p>
        ) : (
          <Waiting query={query} />
        )}
      </Page>
    );

  const isToAnswer = (fixture: Fixture, of: Competition) =>
    fixture.agreement?.status === "unconfirmed" &&
    fixture.agreement.side !== sideOf(member.id, of, fixture) + 1;
  const isResult = (fixture: Fixture, of: Competition) =>
    !isToPlay(fixture) && fixture.status !== "bye" && !isToAnswer(fixture, of);
  const lists = { competitions: own.data ?? [], query: "?mine" };
  return (
    <Page title={member.name} narrow>
      <p className="taken-back" role="status">
        {news}
      </p>
      {!own.data && <Waiting query={own} />}
      {isHost && <p className="notice">{t("members.alsoHost")}</p>}
      {own.data?.every(({ fixtures }) => !fixtures.length) && (
        <p className="muted">{t("members.noFixtures")}</p>
      )}
      <Chosen title={t("members.toConfirm")} which={isToAnswer} {...lists} />
      <Chosen title={t("competition.stillToPlay")} which={isToPlay} {...lists} />
      <Chosen title={t("competition.results")} which={isResult} {...lists} />
    </Page>
  );
}
