import { Doorway } from "@/components/shell/doorway";
import { ButtonLink } from "@/components/ui/button";

export default function NoSuchPage() {
  return (
    <Doorway title="Not found" lead="There is no page at this address.">
      <ButtonLink href="/">Go to the overview</ButtonLink>
    </Doorway>
  );
}
