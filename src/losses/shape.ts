/** What a forecast is: one number, quantiles, the probability of an event, of each category, or weights on gains. */
export type Shape = "point" | "quantile" | "event" | "category" | "gains";
