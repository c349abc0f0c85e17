import { Average } from "../forecasters/average.ts";
import type { Forecaster } from "../forecasters/forecaster.ts";
import { Median } from "../forecasters/median.ts";
import { Panel } from "../forecasters/panel/panel.ts";
import { NormalisedPool, type Pool, TrimmedPool, WeightedPool } from "../forecasters/panel/pools.ts";
import { Recalibration } from "../forecasters/panel/recalibration.ts";
import { byExcess, byRank, Records } from "../forecasters/panel/records.ts";
import { Sharpening } from "../forecasters/panel/sharpening.ts";
import type { Context } from "./method.ts";

/** The mean and the median, then for each sharpness a weighted mean and its trimmed form. */
function poolsOf(records: Records, sharpnesses: readonly number[]): Pool[] {
  const weighted = sharpnesses.map((sharpness) => new WeightedPool(records, sharpness));
  return [new Average(), new Median(), ...weighted, ...weighted.map((pool) => new TrimmedPool(pool))];
}

function forQuantiles({ loss, range, options }: Context): Forecaster {
  const records = new Records(loss, byRank, 0.7);
  const correction = options.convex ? undefined : new Recalibration(range);
  return new Panel(loss, records, poolsOf(records, [5, 12]), correction, true);
}

function forCategories({ loss, options }: Context): Forecaster {
  // One outcome says little about a probability, so records are long, and small differences in them matter.
  const records = new Records(loss, byExcess, 0.995);
  const pools = poolsOf(records, [15, 80]).map((pool) => new NormalisedPool(pool));
  return new Panel(loss, records, pools, options.convex ? undefined : new Sharpening(loss), false);
}

/** `auto` for quantiles and for probabilities of categories. */
export function autoForVectors(context: Context): Forecaster {
  return context.shape === "quantile" ? forQuantiles(context) : forCategories(context);
}
