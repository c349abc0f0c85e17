// The usual names of columns, as `plainName` spells them. Where order matters, the first wins.

/** Lower case, without accents, and with one underscore between words. */
export function plainName(name: string): string {
  return name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
}

function list(names: string): readonly string[] {
  return names.split(/\s+/);
}

export const OUTCOME = list("actual actuals observed observation obs outcome truth y_true true realized realised");
/** Outcomes only where no surer name is present, since experts may be called x, y and z. */
export const MAYBE_OUTCOME = list("y target real");
/** Such as `Real price` or `load_actual`. */
export const OUTCOME_PHRASE = /^(?:actual|observed|real|true)_|_(?:actuals?|observed|true)$/;
const OUTCOME_FILE = /(?:^|_)(?:actuals?|observed|observations?|obs|outcomes?|truth|targets?|y)(?:_|$)/;

/** A file's name without its folder and endings. */
export function stemOf(path: string): string {
  return path.replace(/^.*[/\\]/, "").replace(/\.\w+(?:\.gz)?$/i, "");
}

/** Whether a file's name says that it holds outcomes and no forecasts. */
export function namesOutcomes(path: string): boolean {
  const stem = plainName(stemOf(path));
  return OUTCOME_FILE.test(stem) && !/forecast|pred|model|expert|hat(?:_|$)/.test(stem);
}

export const SERIES = list("series unique_id series_id series_name item_id ts_id");
export const CUTOFF =
  list(`cutoff cutoff_date cutoff_time origin origin_date forecast_origin reference_date issued issued_at
  issue_date issue_time init_time run_date forecast_reference_time forecast_date forecast_time`);
export const TIME = list(`time ds target_end_date target_date target_time valid_time datetime date_time timestamp date
  period t datum fecha zeit`);
/** Times only where they are dates, or numbers that never start over. */
export const MAYBE_TIME = list("index round day week month quarter year");

export const MODEL = list(
  "model model_desc model_name model_id method algorithm forecaster expert team variable modell modele modelo",
);
/** What tidyr calls the models' names. They are those only beside a lone `value`. */
export const MAYBE_MODEL = list("name key");
export const VALUE = list(
  "value mean forecast prediction predictions predicted predicted_mean pred yhat y_hat y_pred point_forecast probability prob",
);
/** Names that say of themselves that they are forecasts, such as `model_2` or `e7`. */
export const EXPERT_LIKE = /forecast|pred|model|expert|naive|^[efm]_?\d+$/;
export const QUANTILE = list("quantile quantile_level");
export const CATEGORY = list("category class");

/** What pandas, R and spreadsheets call a column that had no name. */
export const UNNAMED = /^(?:|Unnamed: \d+|\.\.\.\d+|__index_level_\d+__|level_0)$/;
export const ROW_NUMBER = /^(?:index|idx|row|row_?(?:num|number|no|id|name|names)|no|nr|n)$/;
const WINDOW_WORD = "(?:cv_?)?(?:fold|split|window|slice|resample)";
export const WINDOW = new RegExp(`^${WINDOW_WORD}(?:_(?:id|no|nr|num|number|idx|index))?$`);
/** A cell that names a window, such as `Fold01`. */
export const WINDOW_CELL = new RegExp(`^${WINDOW_WORD}\\D?\\d+$`, "i");
/** It captures a unit, as in `lead_days`. */
export const HORIZON =
  /^(?:(?:forecast_)?(?:h|horizon|step|lead(?:_?time)?|distance(?<=forecast_distance))(?:_(hour|day|week|month|quarter)s?)?|(?:step|(hour|day|week|month|quarter))s?_ahead)$/;
/** Parts of the calendar, with the largest whole number that each holds. */
export const CALENDAR: readonly [RegExp, number][] = [
  [/^(?:weekday|wday|dow|day_?of_?week|quarter|weekend|holiday|is_\w+)$/, 7],
  [/^(?:hour|hr|hour_?of_?day|hour_ending|minute|month|week|week_?of_?year|week_number|day|day_?of_?month)$/, 60],
  [/^(?:doy|yday|day_?of_?year|year|settlement_period)$/, 2200],
  [/^(?:time|timestamp|date|ds)$/, Infinity],
];
/** The parts into which a time may be split, coarsest first. A `time` beside a date is the time of day. */
export const TIME_PART = list(
  "year quarter month week day settlement_period hour hr hour_of_day hour_ending period minute time",
);
/** A weekday, a month or a time of day. */
export const CALENDAR_WORD = new RegExp(
  `^(?:${list(`mon(?:day)? tue(?:s|sday)? wed(?:nesday)? thu(?:rs?|rsday)? fri(?:day)? sat(?:urday)? sun(?:day)?
  jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)?
  nov(?:ember)? dec(?:ember)? \\d\\d?:\\d\\d.*`).join("|")})$`,
  "i",
);
export const NOTE = /^(?:notes?|comments?|remarks?)$/;
/** Words for the things that series belong to. */
export const SERIES_LIKE =
  /(?:^|_)(?:id|series|store|shop|item|sku|product|dept|site|station|location|region|zone|state|country|city|customer|meter|ticker|symbol|fips|zip|group)(?:_(?:no|nr|nbr|number|code|name))?$/;
/** The ends of an interval without a level, and standard errors. */
export const BOUND = /(?:^|_)(?:lower|upper|conf_lo|conf_hi|stderr|std_err|mean_se)(?:_bound|_\d+)?$|^(?:lo|hi)_\d+$/;
/** These are worked out from the outcome, so they would give it away. */
export const RESIDUAL = /(?:^|_)(?:resid|residuals?|errors?)$|^(?:resid|residual|error)_(?!correct)/;
/** What Nixtla's libraries write beside a model's own column, with that model's name: a lone quantile, or a parameter. */
export const COMPANION = /^(.+?)(?:-q-\d+|_ql[\d.]+|-loc|-scale|-df)$/;
