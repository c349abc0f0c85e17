import { Ridge } from "../forecasters/ridge.ts";
import { BOA } from "../rules/boa.ts";
import { FixedShare } from "../rules/fixed-share.ts";
import { GradientDescent } from "../rules/gradient-descent.ts";
import { MLewa } from "../rules/mlewa.ts";
import { MLpol } from "../rules/mlpol.ts";
import { MLprod } from "../rules/mlprod.ts";
import type { Method } from "./method.ts";
import { between, gradient, positive, prior, toggle } from "./parameter.ts";

/** Parameters have the names that they have in R's opera. */
export interface OperaOptions {
  /** For `fixed-share`, the share handed back in each round; for `ogd`, how fast the steps shrink. */
  alpha?: number;
  /** The penalty of `ridge`. */
  lambda?: number;
  /** False makes `ogd` take opera's uncentred steps. */
  centre?: boolean;
}

const fixedShare: Method = {
  name: "fixed-share",
  summary: "exponential weights that keep every expert in play, for a best expert that changes",
  parameters: {
    eta: positive("the learning rate"),
    alpha: between("the share of weight handed back in each round (default: 1/(t + 1) after round t)", 0, 1),
    gradient,
    prior,
  },
  rule: ({ options }) => new FixedShare(options.eta, options.alpha),
};

const mlpol: Method = {
  name: "mlpol",
  summary: "polynomial weights with a rate per expert; opera's default",
  parameters: { gradient, prior },
  rule: () => new MLpol(),
};

const mlprod: Method = {
  name: "mlprod",
  summary: "Prod with a rate per expert",
  parameters: { gradient, prior },
  rule: () => new MLprod(),
};

const mlewa: Method = {
  name: "mlewa",
  summary: "exponential weights with a rate per expert",
  parameters: { gradient, prior },
  rule: () => new MLewa(),
};

const boa: Method = {
  name: "boa",
  summary: "Bernstein online aggregation",
  parameters: { gradient, prior },
  rule: () => new BOA(),
};

const ogd: Method = {
  name: "ogd",
  summary: "online gradient descent on the weights",
  parameters: {
    alpha: between("steps shrink as 1/t to this power (default: 0.5)", 0, 1),
    centre: toggle("centred steps in ogd, which opera lacks (default: on)"),
    gradient,
    prior,
  },
  rule: ({ options }) => new GradientDescent(options.alpha ?? 0.5, options.centre ?? true),
};

const ridge: Method = {
  name: "ridge",
  summary: "online ridge regression, with weights of any sign",
  parameters: { lambda: positive("the penalty (default: self-tuned)"), prior },
  shapes: ["point"],
  refuses: ({ lossName }) =>
    lossName === "square"
      ? undefined
      : {
          cause: "The method ridge needs square loss",
          remedies: [{ advice: `For ${lossName} loss`, set: { method: "auto" }, unset: ["lambda", "prior"] }],
        },
  // A row costs the square of this.
  mostExperts: () => 500,
  forecaster: ({ options }) => new Ridge(options.lambda),
};

export const operaMethods: readonly Method[] = [fixedShare, mlpol, mlprod, mlewa, boa, ogd, ridge];
