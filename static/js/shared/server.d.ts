// What the server and the pages send each other. Do not edit it: it is written by
// .venv/bin/python tests/page_types/generate.py

/** By address. A reply of `never` is a file. */
export type Api = {
  "api/experiments": { body: ExperimentRequest; reply: Report };
  "api/experiments/export": { body: ExportRequest; reply: never };
  "api/files/read": { body: Blob; reply: Link };
  "api/lessons/check": { body: Draft; reply: CheckedDraft };
  "api/lessons/copy": { body: Link; reply: Draft };
  "api/lessons/file": { body: Link; reply: never };
  "api/lessons/read": { body: Link; reply: Script };
  "api/library/copy": { body: Offer; reply: Copy };
  "api/library/read": { body: Blob; reply: Library };
  "api/links": { body: SavedRun; reply: MadeLink };
  "api/links/qr": { body: Address; reply: Code };
  "api/links/read": { body: Link; reply: SavedRun };
  "api/mazes": { body: undefined; reply: BundledMaze[] };
  "api/mazes/analyse": { body: Maze; reply: Analysis };
  "api/mazes/generate": { body: Blueprint; reply: Maze };
  "api/mazes/generators": { body: undefined; reply: GeneratorDescription[] };
  "api/othello/race": { body: Contest; reply: ContestResults };
  "api/othello/train": { body: Training; reply: Trained };
  "api/othello/turn": { body: Turn; reply: Position[] };
  "api/rooms": { body: NewRoom; reply: RoomKey };
  "api/rooms/next-change": { body: ChangeQuestion; reply: NextChange };
  "api/rooms/votes": { body: RoomKey; reply: never };
  "api/rule/check": { body: RuleToCheck; reply: CheckedRule };
  "api/rule/load": { body: WrittenRule; reply: LoadedRule };
  "api/runs/curves": { body: SavedRun; reply: string };
  "api/runs/file": { body: SavedRun; reply: never };
  "api/runs/q": { body: SavedRun; reply: string };
  [path: `api/gif/frame?${string}`]: { body: Blob; reply: string };
  [path: `api/mazes/read?${string}`]: { body: Blob; reply: Import };
  [path: `api/mazes/write?${string}`]: { body: Maze; reply: never };
};
/** fabl.lab.views.truth.Accuracy */
export type Accuracy = {
  gamma: number;
  solved: boolean;
  arrows: number;
  wrong_arrows: number;
  final_actions: number;
  right_final_actions: number;
  error: number | null;
};
/** fabl.web.routes.share.Address */
export type Address = {
  url: string;
};
/** fabl.maze.analysis.Analysis */
export type Analysis = {
  path: number[];
  shortest_steps: number | null;
  routes: "none" | "one" | "several";
  unreachable: number[];
  missing: ("start" | "goal")[];
};
/** fabl.web.config.Archive */
export type Archive = {
  address: string;
  size: number;
};
/** fabl.experiments.plans.Axis */
export type Axis = {
  setting: string;
  values: Value[];
};
/** fabl.lab.course_folder.BadFile */
export type BadFile = {
  filename: string;
  cause: string;
};
/** fabl.lab.commands.Block */
export type Block = {
  rows: [number, number];
  cols: [number, number];
};
/** fabl.maze.generators.Blueprint */
export type Blueprint = {
  generator?: string;
  rows?: number;
  cols?: number;
  seed?: number;
  loops?: number;
  openings?: number | null;
  thin?: boolean;
  border?: boolean;
};
/** fabl.lab.othello.catalogue.BoardSize */
export type BoardSize = {
  size: number;
  learner: "table" | "network";
  method: string;
};
/** fabl.lab.commands.Broadcast */
export type Broadcast = {
  id?: number;
  type: "broadcast";
  room: string | null;
  tab: string;
};
/** fabl.web.routes.mazes.BundledMaze */
export type BundledMaze = {
  id: string;
  maze: Maze;
};
/** fabl.lab.saved.Camera */
export type Camera = {
  zoom: number;
  row: number;
  col: number;
};
/** fabl.lab.commands.Cancel */
export type Cancel = {
  id?: number;
  type: "cancel";
};
/** fabl.experiments.report.Cell */
export type Cell = {
  text: string;
  detail: string;
  tone: "" | "good" | "bad" | "mixed";
  key: Key | null;
};
export type Change = Edit | Tune | Forget | Drive | Walk;
/** fabl.web.routes.rooms.ChangeQuestion */
export type ChangeQuestion = {
  recipe: Recipe;
  moment: number[];
  pane: number;
};
/** fabl.lab.views.frames.Changes */
export type Changes = {
  keep: number;
  added: Change[];
  times: number[];
};
/** fabl.experiments.report.Chart */
export type Chart = {
  name: string;
  caption: string;
  figure: Record<string, any>;
  view: Record<string, string>;
};
/** fabl.lab.lessons.draft.CheckedDraft */
export type CheckedDraft = {
  steps: CheckedStep[];
  fragment: string | null;
  mistake: string | null;
};
/** fabl.web.routes.rule.CheckedRule */
export type CheckedRule = {
  verdict: Verdict;
  run: SavedRun | null;
};
/** fabl.lab.lessons.draft.CheckedStep */
export type CheckedStep = {
  mistake: string | null;
  texts: (Markup | string)[];
  plays_from: "the step before" | "the beginning" | null;
};
/** fabl.web.routes.share.Code */
export type Code = {
  image: string | null;
};
export type Colour = "black" | "white";
/** fabl.experiments.plans.Compare */
export type Compare = {
  trials: number;
  seed: number;
  episodes: number;
  budget: number;
  average: "median" | "mean";
  kind: "compare";
  maze: Maze;
  learners: Pane[];
};
/** fabl.web.stream.Compiling */
export type Compiling = {
  type: "compiling";
};
/** fabl.experiments.othello.race.Contest */
export type Contest = {
  size: number;
  moves: number;
  seeds: number;
  order?: "newest" | "oldest" | null;
};
/** fabl.experiments.othello.race.ContestResults */
export type ContestResults = {
  seeds: number;
  rows: Record<string, Record<string, number | null>>;
  verdicts: PairVerdict[];
  figure: Record<string, any>;
};
/** fabl.lab.commands.Continue */
export type Continue = {
  id?: number;
  type: "continue";
};
export type Controls = "all" | "playback" | "none";
/** fabl.web.routes.library.Copy */
export type Copy = {
  folder: string | null;
  holdings: Holdings | null;
};
/** fabl.lab.views.findings.Diagnosis */
export type Diagnosis = {
  kind: "waiting" | "failed" | "unreachable" | "trapped" | "cut-off" | "never-found" | "loops" | "not-shortest" | "shortest" | "not-optimal" | "optimal-at-own-gamma" | "optimal" | "no-end" | "collapsed" | "diverged" | "unpainted" | "no-exact-values" | "biased" | "unvisited" | "converged";
  title: string;
  text: string;
  cells: number[];
  line?: number | null;
  remedies: Remedy[];
};
/** fabl.lab.lessons.draft.Draft */
export type Draft = {
  title: string;
  summary: string;
  topic: string;
  steps: DraftStep[];
  keys?: Record<string, any> | null;
};
/** fabl.lab.lessons.draft.DraftStep */
export type DraftStep = {
  id: string;
  text: string;
  watch: string;
  choices: string[];
  answer: number | null;
  seconds: number;
  run: SavedRun;
  origin?: number | null;
  keys?: Record<string, any> | null;
};
/** fabl.race.recipe.Drive */
export type Drive = {
  kind: "drive";
  at?: number[];
  driver: Driver;
};
export type Driver = "own" | "hand" | number;
/** fabl.race.recipe.Edit */
export type Edit = {
  kind: "edit";
  at?: number[];
  cells?: ([number, "." | "#" | "S" | "G" | "H" | "C"])[];
  thin?: ([number, 0 | 1 | 2 | 3])[];
  rewards?: ([number, number | null])[];
  noise?: ([number, number | null])[];
  wind?: ([number, string | null])[];
  portals?: ([number, [number, number] | null])[];
  policy?: ([number, string | null])[];
  rules?: Rules | null;
};
/** fabl.classroom.commands.End */
export type End = {
  id?: number;
  type: "end";
  ended?: boolean;
};
/** fabl.web.config.EngineFiles */
export type EngineFiles = {
  worker: string;
  pyodide: string;
  archives: Archive[];
  extras: Record<string, string>;
  editor: string;
};
/** fabl.lab.commands.Episode */
export type Episode = {
  id?: number;
  type: "episode";
};
/** fabl.race.standings.ErrorStandings */
export type ErrorStandings = {
  measure: "error";
  results: (string | null)[];
  winners: number[];
  comparable: boolean;
};
/** fabl.lab.lessons.exercises.Exercise */
export type Exercise = {
  name: string;
  title: string;
  summary: string;
  maze: Maze;
  learner: string;
  settings: Settings;
  skeleton: string;
};
/** fabl.web.routes.experiments.ExperimentRequest */
export type ExperimentRequest = {
  plan: Plan;
};
/** fabl.web.routes.experiments.ExperimentsPage */
export type ExperimentsPage = {
  plans: Record<string, Plan>;
  learners: LearnerDescription[];
  usual: Record<string, Record<string, Value[]>>;
  most_learners: number;
  mazes: Record<string, Maze>;
  course_mazes: Record<string, Maze>;
  scores: Record<string, ScoreDescription>;
  generators: Record<string, string>;
};
/** fabl.web.routes.experiments.ExportRequest */
export type ExportRequest = {
  report: Report;
  name: string;
};
/** fabl.homework.check.verdict.Failure */
export type Failure = {
  kind: "failure";
  situation: string;
};
/** fabl.othello.trainer.Flag */
export type Flag = {
  line: string[];
  remaining: string[];
};
/** fabl.race.recipe.Forget */
export type Forget = {
  kind: "forget";
  at?: number[];
  pane: number;
};
/** fabl.learning.learner.Formula */
export type Formula = {
  symbols: string;
  numbers: string;
  remark: string;
};
/** fabl.web.routes.mazes.GeneratorDescription */
export type GeneratorDescription = {
  name: string;
  label: string;
  note: string;
};
/** fabl.web.library.disk_copy.Holdings */
export type Holdings = {
  times: Record<string, number | null>;
  records: Record<string, Record<string, any>>;
};
/** fabl.web.routes.mazes.Import */
export type Import = {
  needs: "legend" | "map" | "grid" | "scenario" | null;
  message: string;
  map_name: string | null;
  maze: Maze | null;
  format: string | null;
  legend: LegendEntry[];
  notes: string[];
  scenarios: number | null;
  parts: Part[];
  picture: Picture | null;
};
/** fabl.lab.views.inspection.Inspection */
export type Inspection = {
  cell: number;
  action: number | null;
  q: (number | null)[];
  best_q: (number | null)[] | null;
  details: Record<string, (number | null)[]>;
  visits: number;
  final: number | null;
  final_is_fresh: boolean;
  last_update: Record<string, number> | null;
  updates: Record<string, number>[] | null;
  all_listed: boolean;
  known_since: number;
  forgotten_at: number | null;
  note?: string;
};
/** fabl.runtime.shared_jobs.JobProgress */
export type JobProgress = {
  type: "progress";
  done: number;
  total: number;
  compiling: boolean;
};
/** fabl.classroom.commands.Join */
export type Join = {
  id?: number;
  type: "join";
  voter: string;
};
/** fabl.experiments.report.Key */
export type Key = {
  label: string;
  tint: string;
  dash: number;
  mark: string;
  letter: string;
};
/** fabl.lab.views.truth.LargestError */
export type LargestError = {
  cell: number;
  error: number;
};
/** fabl.classroom.commands.Lead */
export type Lead = {
  id?: number;
  type: "lead";
  key: string;
  tab: string;
  takes_over?: boolean;
};
/** fabl.lab.views.learners.LearnerDescription */
export type LearnerDescription = {
  name: string;
  label: string;
  summary: string;
  source: string;
  group: string;
  colour: number | null;
  timing: "step" | "backward" | "at-once";
  values: "return" | "confidence" | "state";
  arrows: "policy" | "final";
  on_policy: boolean;
  caveat: string;
  plans: boolean;
  walks: boolean;
  predicts: boolean;
  has_preferences: boolean;
  own: boolean;
  file_version?: number;
  settings: Setting[];
  formulas: Formula[];
  workings: WorkingsDescription | null;
};
/** fabl.experiments.report.LearnerFile */
export type LearnerFile = {
  learner: string;
  file: string;
  sha256: string;
};
/** fabl.maze.formats.reading.Entry */
export type LegendEntry = {
  symbol: string;
  meaning: string | null;
  count: number;
};
/** fabl.lab.lessons.course.LessonCard */
export type LessonCard = {
  name: string;
  title: string;
  summary: string;
  topic: string;
  maze: Maze;
};
/** fabl.lab.lessons.opening.LessonOpening */
export type LessonOpening = {
  title: string;
  steps: number;
  text: string;
  choices: string[];
  recipe: Recipe;
};
/** fabl.lab.lessons.script.Scene */
export type LessonScene = {
  text: Markup | string;
  watch: Markup | string;
  choices: (Markup | string)[];
  answer: number | null;
  run: SavedRun;
  begins: number[] | null;
  facts: Record<string, number | null>;
  card: number | null;
};
/** fabl.classroom.screen.LessonWords */
export type LessonWords = {
  title: string;
  place: string;
  text: Markup | string;
};
/** fabl.web.routes.lessons.LessonsPage */
export type LessonsPage = {
  course: LessonCard[];
  bad_files: BadFile[];
  bundled: LessonCard[];
  exercises: Exercise[];
  site_url: string | null;
};
/** fabl.lab.library.Library */
export type Library = {
  format: "fabl-library";
  version: 1 | 2;
  mazes: LibraryEntry[];
};
/** fabl.web.library.disk_copy.Change */
export type LibraryChange = {
  time: number | null;
  record: Record<string, any> | null;
};
/** fabl.lab.library.LibraryEntry */
export type LibraryEntry = {
  id: string;
  draft: boolean;
  time: number;
  maze: Maze;
  source?: string | null;
};
/** fabl.palette.LineStyle */
export type LineStyle = {
  tint: string;
  dash: number;
};
/** fabl.lab.views.frames.LineUp */
export type LineUp = {
  panes: Pane[];
  styles: LineStyle[];
  driver: Driver;
};
/** fabl.web.routes.share.Link */
export type Link = {
  fragment: string;
};
/** fabl.web.routes.rule.LoadedRule */
export type LoadedRule = {
  problem: string | null;
  line: number | null;
  notes: string[];
  printed: string;
};
/** fabl.web.routes.share.MadeLink */
export type MadeLink = {
  fragment: string;
  fits: boolean;
};
/** fabl.lab.commands.MakeChange */
export type MakeChange = {
  id?: number;
  type: "change";
  change: Change;
};
/** fabl.web.channel.Malformed */
export type Malformed = {
  type: "malformed";
  id: number | null;
  text: string;
};
/** fabl.lab.lessons.markup.Markup */
export type Markup = {
  tag: string;
  attributes: Record<string, string>;
  children: (Markup | string)[];
};
/** fabl.maze.model.Maze */
export type Maze = {
  grid: string[];
  thin: string[];
  rewards: [number, number][];
  noise?: [number, number][];
  wind?: [number, string][];
  portals?: [number, [number, number]][];
  policy?: [number, string][];
  rules: Rules;
  name: string;
  note: string;
  settings: Record<string, Record<string, number>>;
};
/** fabl.lab.views.frames.MazeFacts */
export type MazeFacts = {
  maze: Maze;
  analysis: Analysis;
  rewards_only_the_goal: boolean;
  leaps: [number, number[]][];
};
/** fabl.othello.settings.Method */
export type Method = {
  label: string;
  help: string;
  source: "baseline" | "paper" | "ours";
  backward: boolean;
  backtracks: boolean;
};
/** fabl.web.routes.rooms.NewRoom */
export type NewRoom = {
};
/** fabl.classroom.next_change.NextChange */
export type NextChange = {
  moment: number[];
  cells: number[];
};
/** fabl.web.routes.library.Offer */
export type Offer = {
  known: Record<string, number>;
  changes: Record<string, LibraryChange>;
};
/** fabl.lab.commands.Open */
export type Open = {
  id?: number;
  type: "open";
  recipe: Recipe;
  moment?: number[] | null;
  furthest?: number[] | null;
};
/** fabl.lab.othello.watch.OpenSelfPlay */
export type OpenSelfPlay = {
  id?: number;
  type: "open";
  settings: OthelloSettings;
  seed: number;
  step?: number;
};
/** fabl.experiments.report.Option */
export type Option = {
  name: string;
  label: string;
  choices: Record<string, string>;
  first: string;
};
/** fabl.lab.othello.catalogue.OthelloPage */
export type OthelloPage = {
  sizes: BoardSize[];
  learners: Record<string, string>;
  methods: Record<string, Method>;
  settings: Setting[];
  defaults: Record<string, Record<string, Settings>>;
  pairs: [string, string][];
  looks: Record<string, [number, number]>;
  suffix: string;
  most_bytes: number;
  race_seeds: Record<number, number>;
  training_mib: number;
  scoring_games: number;
};
/** fabl.othello.settings.Settings */
export type OthelloSettings = {
  size: number;
  learner: "table" | "network";
  method: string;
  alpha: number;
  gamma: number;
  epsilon: number;
  trace: number;
  margin: number;
  limit: number;
  order: "newest" | "oldest";
  recheck: boolean;
};
/** fabl.lab.commands.Pace */
export type Pace = {
  id?: number;
  type: "pace";
  speed: number | null;
  clock: "steps" | "episodes";
};
/** fabl.lab.othello.watch.PaceSelfPlay */
export type PaceSelfPlay = {
  id?: number;
  type: "pace";
  speed: number | null;
  hidden?: boolean;
};
/** fabl.web.pages.PageData */
export type PageData = {
  join_url: string | null;
  edition: string;
  engine: EngineFiles | null;
  rule_engine: EngineFiles | null;
  addresses: Record<string, string>;
  plotly: string;
  dashes: number[][];
};
/** fabl.experiments.othello.verdict.PairVerdict */
export type PairVerdict = {
  winner: "backtrack" | "restart" | null;
  text: string;
};
/** fabl.race.recipe.Pane */
export type Pane = {
  learner: string;
  settings: Settings;
  chosen?: string[] | null;
};
/** fabl.lab.views.frames.PaneFrame */
export type PaneFrame = {
  steps: number;
  time: number;
  episodes: number;
  episode_steps: number;
  total_reward: number;
  updates: number;
  goals: number;
  cell: number;
  ending: "goes-on" | "goal" | "hole" | "cut-off" | "not-begun";
  finished: boolean;
  aimless: boolean;
  route: number | null;
  fault: "unlearnt" | "loops" | "falls" | "ties" | null;
  firsts: Record<string, [number, number, number]>;
  scale: Scale;
  curve_from: number;
  diagnosis: Diagnosis | null;
  jump?: [number, number];
  printed?: string;
  error?: number | null;
  first_error?: number | null;
  largest_error?: LargestError | null;
  tiles?: [number, number, number][];
  visits_scale?: Scale;
  truth?: Accuracy;
  inspection?: Inspection;
};
/** fabl.experiments.plans.Paper */
export type Paper = {
  trials: number;
  seed: number;
  kind: "paper";
  tuning: "stored" | "again" | "none";
};
/** fabl.maze.formats.reading.Part */
export type Part = {
  id: string;
  name: string;
  kept: boolean;
};
/** fabl.othello.trainer.PastGame */
export type PastGame = {
  line: string[];
  movers: string;
  discs: [number, number];
};
/** fabl.lab.commands.Pause */
export type Pause = {
  id?: number;
  type: "pause";
};
/** fabl.maze.formats.reading.Picture */
export type Picture = {
  width: number;
  height: number;
  preview: string;
  crop: [number, number, number, number] | null;
};
export type Plan = Compare | Paper | Sweep | Survey;
/** fabl.lab.commands.Play */
export type Play = {
  id?: number;
  type: "play";
  until?: number[] | null;
};
/** fabl.race.standings.PolicyResult */
export type PolicyResult = {
  success: string | null;
  value: string;
  optimal: boolean;
};
/** fabl.race.standings.PolicyStandings */
export type PolicyStandings = {
  measure: "return";
  results: (PolicyResult | null)[];
  winners: number[];
  gamma: number;
  best: string | null;
};
/** fabl.classroom.screen.Poll */
export type Poll = {
  id: string;
  text: Markup | string;
  choices: (Markup | string)[];
  grid: [number, number] | null;
  pane: number | null;
  moment: number[];
  answer: number[] | null;
};
/** fabl.lab.othello.scene.Position */
export type Position = {
  moves: string[];
  rows: string[];
  discs: [number, number];
  turn: Colour | null;
  passed: Colour | null;
  result: "black" | "white" | "draw" | null;
  values: Record<string, number | null>;
};
export type RaceCommand = Open | Play | Pause | Cancel | Pace | Step | Episode | Continue | Seek | MakeChange | Broadcast | SetView;
/** fabl.lab.views.frames.RaceFrame */
export type RaceFrame = {
  moment: number[];
  furthest: number[];
  time: number;
  furthest_time: number;
  applied: number;
  finish: number;
  forks: number;
  panes: PaneFrame[];
  standings: Standings;
  one_random_walk: boolean;
  recipe?: Recipe;
  learners?: LearnerDescription[];
  changes?: Changes;
  world?: MazeFacts;
  cast?: LineUp;
};
/** fabl.web.routes.race.RacePage */
export type RacePage = {
  learners: LearnerDescription[];
  mazes: Record<string, Maze>;
  course_mazes: Record<string, Maze>;
  lessons: Record<string, LessonOpening>;
  site_url: string | null;
  library_on_disk: boolean;
  curve_columns: string[];
  first_panes: Pane[];
  my_rule: LearnerDescription;
  free_skeleton: string;
  tasks: Record<string, TaskDescription>;
  exercises: Exercise[];
};
/** fabl.race.recipe.Recipe */
export type Recipe = {
  version?: 1;
  maze: Maze;
  panes: Pane[];
  seed: number;
  changes?: Change[];
  episodes?: number;
  styles?: (number | null)[];
  code?: string | null;
};
/** fabl.lab.live.Refusal */
export type Refusal = {
  id: number;
  text: string;
};
/** fabl.lab.views.findings.Remedy */
export type Remedy = {
  label: string;
  action: "edit" | "forget" | "tune" | "restart" | "learner" | "seed" | "truth" | "reset" | "code";
  settings?: Settings;
  learner?: string;
};
/** fabl.experiments.report.Report */
export type Report = {
  plan: Plan;
  title: string;
  answer: string;
  options: Option[];
  charts: Chart[];
  tables: ResultTable[];
  notes: string[];
  command: string;
  keys: Key[];
  panes: Pane[];
  runs: TrialLink[];
  setup: ResultTable[];
  mazes: Maze[];
  learner_files: LearnerFile[];
  findings: Record<string, any>;
  sheets: Record<string, Record<string, (boolean | number | string | null)[]>>;
};
/** fabl.experiments.report.ResultTable */
export type ResultTable = {
  title: string;
  head: Cell[];
  rows: Cell[][];
  view: Record<string, string>;
  charted: boolean;
};
/** fabl.classroom.commands.Reveal */
export type Reveal = {
  id?: number;
  type: "reveal";
  poll: string;
};
export type RoomCommand = Join | Vote | SetView | Lead | Show | Reveal | End;
/** fabl.web.rooms.socket.RoomFrame */
export type RoomFrame = {
  answered: number;
  playing: boolean;
  holding: boolean;
  progress: number | null;
  refusals: Refusal[];
  race?: RaceFrame;
  room?: RoomState;
};
/** fabl.web.routes.rooms.RoomKey */
export type RoomKey = {
  code: string;
  key: string;
};
/** fabl.classroom.room.RoomState */
export type RoomState = {
  status: "open" | "ended" | "unknown" | "taken-over";
  screen: Screen | null;
  tallies: Record<string, Tally>;
  students: number | null;
  has_lecturer: boolean;
  no_race: string | null;
};
/** fabl.race.standings.RouteResult */
export type RouteResult = {
  episodes: number;
  steps: number;
};
/** fabl.race.standings.RouteStandings */
export type RouteStandings = {
  measure: "steps-to-route";
  results: (RouteResult | null)[];
  winners: number[];
};
/** fabl.web.routes.rule.RuleToCheck */
export type RuleToCheck = {
  code: string;
  name: string;
};
/** fabl.maze.model.Rules */
export type Rules = {
  step_reward: number;
  goal_reward: number;
  hole_reward: number;
  cliff_reward: number;
  slip: number;
  bump: boolean;
  bump_reward?: number | null;
  endless?: boolean;
};
/** fabl.lab.saved.SavedRun */
export type SavedRun = {
  format?: "fabl-run";
  version?: 1 | 2 | 3 | 4;
  recipe: Recipe;
  moment?: number[] | null;
  furthest?: number[] | null;
  view: View;
  caption?: string;
  controls?: Controls;
};
/** fabl.lab.views.scales.Scale */
export type Scale = {
  log: boolean;
  signed: boolean;
  low: number;
  high: number;
  clipped?: boolean;
  shared?: boolean;
};
/** fabl.web.routes.experiments.ScoreDescription */
export type ScoreDescription = {
  label: string;
  help: string;
  predicts: boolean;
};
/** fabl.classroom.screen.Screen */
export type Screen = {
  view: View;
  caption: string;
  lesson: LessonWords | null;
  polls: Poll[];
  own_rule: boolean;
};
/** fabl.lab.lessons.script.Script */
export type Script = {
  title: string;
  scenes: LessonScene[];
  following: string | null;
};
/** fabl.lab.commands.Seek */
export type Seek = {
  id?: number;
  type: "seek";
  axis?: "steps" | "episodes" | number;
  to: number;
};
/** fabl.othello.trainer.Event */
export type SelfPlayEvent = {
  kind: "restart" | "move" | "explore" | "flag" | "end" | "drop" | "return";
  line: string[];
  move: string | null;
  others: string[];
  result: "black" | "white" | "draw" | null;
};
/** fabl.lab.othello.scene.SelfPlayScene */
export type SelfPlayScene = {
  settings: OthelloSettings;
  seed: number;
  finished: boolean;
  step: number;
  moves: number;
  returns: number;
  games: number;
  flag_count: number;
  event: SelfPlayEvent;
  position: Position;
  before: Position | null;
  movers: string;
  recent: PastGame[];
  flags: Flag[];
  rewind: string[][];
  moves_to_win: number | null;
};
/** fabl.lab.session.SessionFrame */
export type SessionFrame = {
  answered: number;
  playing: boolean;
  holding: boolean;
  progress: number | null;
  refusals: Refusal[];
  race?: RaceFrame;
};
/** fabl.lab.commands.SetView */
export type SetView = {
  id?: number;
  type: "look";
  layers?: ("wedges" | "visits" | "truth" | "workings")[];
  scale?: "auto" | "linear" | "log";
  one_scale?: boolean;
  numbered?: Block | null;
  cell?: number | null;
  why?: Why | null;
  hidden?: boolean;
};
/** fabl.settings.Setting */
export type Setting = {
  name: string;
  label: string;
  help: string;
  default: Value;
  kind: "number" | "integer" | "switch" | "choice";
  least: number;
  most: number;
  choices: string[];
  logarithmic: boolean;
  advanced: boolean;
  needs: [string, Value] | null;
  restarts: boolean;
  follows_world: boolean;
};
export type Settings = Record<string, Value>;
/** fabl.classroom.commands.Show */
export type Show = {
  id?: number;
  type: "show";
  screen: Screen;
};
export type Standings = RouteStandings | PolicyStandings | ErrorStandings;
/** fabl.lab.commands.Step */
export type Step = {
  id?: number;
  type: "step";
  back?: boolean;
};
/** fabl.experiments.plans.Survey */
export type Survey = {
  trials: number;
  seed: number;
  episodes: number;
  budget: number;
  average: "median" | "mean";
  kind: "survey";
  learners: Pane[];
  generator: string;
  sizes: number[];
  loops: number[];
};
/** fabl.experiments.plans.Sweep */
export type Sweep = {
  trials: number;
  seed: number;
  episodes: number;
  budget: number;
  average: "median" | "mean";
  kind: "sweep";
  maze: Maze;
  learner: Pane;
  axes: Axis[];
  score: "final-policy" | "final-route" | "steps-to-route" | "steps-per-goal" | "return" | "final-error" | "mean-error";
};
/** fabl.classroom.room.Tally */
export type Tally = {
  revealed: boolean;
  votes: number | null;
  counts: [number, number][] | null;
  mine: number | null;
};
/** fabl.web.routes.race.TaskDescription */
export type TaskDescription = {
  label: string;
  asks: string;
};
/** fabl.lab.othello.play.Trained */
export type Trained = {
  file: string;
  size: number;
  learner: "table" | "network";
  moves: number;
  games: number;
  full: boolean;
  measures: Record<string, number | null>;
};
/** fabl.lab.othello.play.Training */
export type Training = {
  settings?: OthelloSettings | null;
  agent?: string | null;
  moves: number;
  seed?: number;
};
/** fabl.experiments.report.TrialLink */
export type TrialLink = {
  label: string;
  pane: number;
  seed: number;
  steps: number;
};
/** fabl.race.recipe.Tune */
export type Tune = {
  kind: "tune";
  at?: number[];
  pane: number;
  settings: Settings;
};
/** fabl.lab.othello.play.Turn */
export type Turn = {
  agent: string;
  moves: string[];
  you: Colour;
  seed?: number;
};
export type Value = boolean | number | string;
/** fabl.homework.check.verdict.Verdict */
export type Verdict = {
  name: string;
  label: string;
  passed: boolean;
  summary: string;
  updates: "right" | "wrong" | "not checked";
  choices: "right" | "wrong" | "not checked";
  first_difference: WrongUpdate | WrongChoice | Failure | null;
  mistake: string | null;
  hint: string | null;
  line: number | null;
  notes: string[];
  printed: string;
};
/** fabl.lab.saved.View */
export type View = {
  fill: "heat" | "wedges" | "visits" | "none";
  arrows: "auto" | "policy" | "final" | "none";
  scale: "auto" | "linear" | "log";
  one_scale: boolean;
  numbers: boolean;
  route: boolean;
  trail: boolean;
  workings: boolean;
  truth: boolean;
  measure: "steps" | "route" | "reward" | "total" | "error";
  clock: "steps" | "episodes";
  speed: number | null;
  cell: number | null;
  why: Why | null;
  camera: Camera;
  consulted: number | null;
};
/** fabl.classroom.commands.Vote */
export type Vote = {
  id?: number;
  type: "vote";
  poll: string;
  choice: number;
};
/** fabl.race.recipe.Walk */
export type Walk = {
  kind: "walk";
  at?: number[];
  moves: string;
};
export type WatchCommand = OpenSelfPlay | Play | Pause | PaceSelfPlay | Step | Episode;
/** fabl.lab.othello.watch.WatchFrame */
export type WatchFrame = {
  answered: number;
  playing: boolean;
  refusals: Refusal[];
  scene?: SelfPlayScene;
};
/** fabl.lab.commands.Why */
export type Why = {
  pane: number;
  action: number;
};
/** fabl.lab.views.learners.WorkingsDescription */
export type WorkingsDescription = {
  label: string;
  help: string;
  tiles: boolean;
};
/** fabl.web.routes.rule.WrittenRule */
export type WrittenRule = {
  code: string;
};
/** fabl.homework.check.verdict.WrongChoice */
export type WrongChoice = {
  kind: "choice";
  situation: string;
  values: (number | null)[];
  epsilon: number;
  draws: number;
  expected: number[];
  got: number[];
};
/** fabl.homework.check.verdict.WrongUpdate */
export type WrongUpdate = {
  kind: "update";
  situation: string;
  world: string;
  settings: Settings;
  step: number;
  state: number;
  action: number;
  entry: string;
  old: number;
  expected: number;
  got: number;
  expected_formula: string;
  expected_sum: string;
  got_formula: string;
  got_sum: string;
};
