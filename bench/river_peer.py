"""Prints the seconds that river's EWARegressor takes to combine 10 experts over this many rounds."""

import random
import sys
import time

from river import base, ensemble


class Column(base.Regressor):
    """An expert whose forecast is already in the row."""

    def __init__(self, name):
        self.name = name

    def learn_one(self, x, y):
        return self

    def predict_one(self, x):
        return x[self.name]


random.seed(1)
rows = [({i: random.gauss(20, 1) for i in range(10)}, random.gauss(20, 0.6)) for _ in range(1000)]
model = ensemble.EWARegressor([Column(i) for i in range(10)], learning_rate=0.001)
started = time.perf_counter()
for t in range(int(sys.argv[1])):
    forecasts, actual = rows[t % len(rows)]
    model.predict_one(forecasts)
    model.learn_one(forecasts, actual)
print(time.perf_counter() - started)
