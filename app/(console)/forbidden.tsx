import { Empty, Page } from "@/components/ui/layout";

export default function Forbidden() {
  return (
    <Page title="No access">
      <Empty title="Your roles don't include this page">Ask an admin if you need it.</Empty>
    </Page>
  );
}
