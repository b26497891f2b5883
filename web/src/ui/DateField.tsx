import { useTranslation } from "react-i18next";
import { today } from "../app/formats";
import { TextField, type TextFieldProps } from "./fields";

const [MOST_YEARS_BACK, MOST_YEARS_AHEAD] = [20, 1];

/** Whether a day is more likely a slip, such as 2062 or 0026. What `isOver` lies in no future. */
export function isUnlikely(day: string, isOver = false, now = today()): boolean {
  const inYears = (years: number) => `${Number(now.slice(0, 4)) + years}${now.slice(4)}`;
  const latest = inYears(isOver ? 0 : MOST_YEARS_AHEAD);
  return (
    day.length > now.length || (day !== "" && (day < inYears(-MOST_YEARS_BACK) || day > latest))
  );
}

type Props = TextFieldProps & { isOver?: boolean; stored?: string | null };

/** A day. Its form asks about an unlikely one, unless that is `stored` already. */
export function DateField({ isOver, stored, ...field }: Props) {
  const { t } = useTranslation();
  const isDoubted = field.value !== stored && isUnlikely(field.value, isOver);
  const question = isDoubted ? t("unlikelyDate", { day: field.value, today: today() }) : undefined;
  return <TextField type="date" data-question={question} {...field} />;
}
