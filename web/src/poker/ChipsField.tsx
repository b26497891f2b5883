import { TextField, type TextFieldProps } from "../ui/fields";

export function ChipsField(props: TextFieldProps) {
  return <TextField type="number" inputMode="numeric" min={0} placeholder="0" {...props} />;
}
