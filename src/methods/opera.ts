import { MLpol } from "../rules/mlpol.ts";
import type { Method } from "./method.ts";
import { gradient, prior } from "./parameter.ts";

export interface OperaOptions {
  alpha?: number;
}

const mlpol: Method = {
  name: "mlpol",
  summary: "polynomial weights with a rate per expert; opera's default",
  parameters: { gradient, prior },
  rule: () => new MLpol(),
};

export const operaMethods: readonly Method[] = [mlpol];
