import { expect, test } from "vitest";
import { seal } from "../../src/engine/state/seal.ts";
import { createCombiner, restoreCombiner } from "../../src/index.ts";
import { draws } from "../support/simulate.ts";

const throughJson = (snapshot) => JSON.parse(JSON.stringify(snapshot));

function trained(options) {
  const { normal } = draws(2);
  const combiner = createCombiner({ experts: ["a", "b"], ...options });
  for (let round = 0; round < 40; round++)
    combiner.observe(combiner.predict([100 + normal() / 4, 110 + normal()]).id, 100);
  combiner.predict([100, 110]);
  return combiner;
}

/** Follows whoever was closest last time, and keeps a field of each kind that can be stored. */
function ownMethod(more = {}, version = 1) {
  const forecaster = () => {
    const state = { best: 0, errors: new Float64Array(2), history: [], ...more };
    return {
      state,
      memoWidth: 0,
      resize() {},
      propose({ forecasts }, into) {
        into[0] = forecasts[state.best] + state.history.length / 1000;
      },
      explain: () => 0,
      learn({ forecasts, outcome }) {
        state.errors.set([0, 1].map((i) => Math.abs(forecasts[i] - outcome[0])));
        state.best = Number(state.errors[1] < state.errors[0]);
        state.history.push(state.best);
      },
    };
  };
  return { name: "closest", summary: "", version, forecaster };
}

test("a caller's own method is stored, and restored when it is given again", () => {
  const combiner = trained({ method: ownMethod() });
  const snapshot = throughJson(combiner.snapshot());
  expect(() => restoreCombiner(snapshot)).toThrow(/your own method "closest".*option method/);
  expect(restoreCombiner(snapshot, { method: ownMethod() }).predict([3, 9])).toEqual(combiner.predict([3, 9]));
});

test.each([true, "text", new Map(), new Int32Array(1), null])("a field such as %o is refused, not dropped", (field) => {
  expect(() => trained({ method: ownMethod({ field }) }).snapshot()).toThrow(
    '"field" of the method\'s state cannot be stored',
  );
});

test("another version of a caller's method says that it takes over", () => {
  const snapshot = trained({ method: ownMethod() }).snapshot();
  const { alerts } = restoreCombiner(snapshot, { method: ownMethod({}, 2) }).predict([100, 110]);
  expect(alerts).toMatchObject([{ kind: "learner-restarted" }]);
});

const CHANGES = {
  renamed: ([[name, numbers], ...rest]) => [[`${name}Renamed`, numbers], ...rest],
  dropped: (fields) => fields.slice(1),
  added: (fields) => [...fields, ["further", fields[0][1]]],
  resized: ([[name], ...rest]) => [[name, btoa("\0".repeat(8 * 999))], ...rest],
};

test.each(["auto", "mlpol"].flatMap((method) => Object.keys(CHANGES).map((change) => [method, change])))(
  "%s with a field %s keeps the account, says so, and still follows the better expert",
  (method, change) => {
    const combiner = trained({ method });
    const { checksum: _checksum, ...stored } = throughJson(combiner.snapshot());
    const { lanes } = stored.pool.learner;
    lanes[0] = Object.fromEntries(CHANGES[change](Object.entries(lanes[0])));
    const restored = restoreCombiner(seal(stored));
    expect([restored.standing(), restored.pending()]).toEqual([combiner.standing(), combiner.pending()]);
    const { value, alerts } = restored.predict([100, 110]);
    expect(alerts).toMatchObject([{ kind: "learner-restarted" }]);
    expect(Math.abs(value - 100)).toBeLessThan(1);
  },
);

test("ridge refuses a 501st expert, and is left as it was", () => {
  const experts = Array.from({ length: 500 }, (_, i) => `e${i}`);
  const combiner = createCombiner({ experts, method: "ridge", lambda: 1 });
  combiner.predict({ e0: 1, e1: 2 });
  const before = combiner.snapshot();
  expect(() => combiner.predict({ e0: 1, newcomer: 2 })).toThrow("at most 500 experts");
  expect(restoreCombiner(combiner.snapshot()).snapshot()).toEqual(before);
});
