import type { ComponentProps } from "react";

import { useT } from "#use-t";
import { TextField } from "@/components/ui/field";

export function NewPasswordField(props: Partial<ComponentProps<typeof TextField>>) {
  const t = useT();
  return (
    <TextField
      label={t("New password")}
      name="password"
      type="password"
      autoComplete="new-password"
      hint={t("At least 8 characters.")}
      {...props}
    />
  );
}
