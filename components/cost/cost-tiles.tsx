import { useT } from "#use-t";
import { Tiles } from "@/components/usage/tiles";
import { type Cost, describeCost } from "@/lib/features/insights/costs/shared/cost";
import { formatCount } from "@/lib/platform/messages/format";

/** From this count on, the digits don't fit a tile on a phone. */
const TOO_WIDE = 100_000_000;

export function CostTiles({ cost }: { cost: Cost }) {
  const t = useT();
  const { amount, modelCalls, estimatedCalls, inputTokens, outputTokens, unpricedTokens } = cost;
  const isPriced = amount !== null;
  const formatTokens = (count: number) =>
    count < TOO_WIDE
      ? formatCount(t, count)
      : count.toLocaleString(t.language, { notation: "compact", maximumSignificantDigits: 4 });
  return (
    <Tiles
      className="lg:grid-cols-4"
      tiles={[
        {
          label: t("Cost"),
          value: t(describeCost(t, { ...cost, unpricedTokens: 0 })),
          definition: !isPriced
            ? t("An admin can enter the models' prices")
            : unpricedTokens > 0
              ? t("Leaves out {count, number} tokens of models that have no price", { count: unpricedTokens })
              : t("At the prices when the calls were made"),
        },
        {
          label: t("Input tokens"),
          value: formatTokens(inputTokens),
          definition: t("What models read. A token is about one word or Chinese character."),
        },
        {
          label: t("Output tokens"),
          value: formatTokens(outputTokens),
          definition: t("What models wrote"),
        },
        {
          label: t("Model calls"),
          value: formatCount(t, modelCalls),
          definition:
            estimatedCalls > 0
              ? t("Tokens are estimated for {count, number} of these, which the provider didn't report", {
                  count: estimatedCalls,
                })
              : t("Calls that Skillyard made. Agents' own calls are not counted."),
        },
      ]}
    />
  );
}
