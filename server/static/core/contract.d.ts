// What the server sends and takes. Do not edit: run `.venv/bin/python -m scripts.page_types`.

export interface Action {
  label: string;
  command: Command;
  face: string | null;
  color: string | null;
  shape: Shape;
  primary: boolean;
  is_fix: boolean;
  for_gm: boolean;
}

export interface ActivityEnd {
  type: "activity.end";
  name: "setup" | "lesson" | "trial";
}

export interface ActivityPause {
  type: "activity.pause";
  name: "setup" | "lesson" | "trial";
}

export interface ActivityTap {
  type: "activity.tap";
  picture: string;
  x: number;
  y: number;
}

export interface ActivityVisit {
  type: "activity.visit";
  name: "setup" | "lesson" | "trial";
  screen: string;
  open: boolean;
}

export interface AddSamples {
  type: "add_samples";
}

export interface Advice {
  label: string;
  chance: Chance;
  cost: string;
  successes: string | null;
  with_asset: string | null;
  best: boolean;
  colors: string[];
  die: string | null;
  actions: Action[];
}

export interface ApplyRoll {
  type: "apply_roll";
  roll: string;
  check?: number | null;
}

export type Approach =
  | "big"
  | "small";

export interface ApproachView {
  id: Approach;
  label: string;
  hint: string;
}

export interface AssetView {
  name: string;
  used: boolean;
  toggle: Required<MarkAsset>;
}

export interface BankCup {
  type: "bank_cup";
  check: number;
}

export interface Bar {
  value: number;
  chance: number;
  at_least: string;
}

export interface BloodAndBileCharacterView {
  id: number;
  name: string;
  dice: BloodDie[];
  blood: number;
  assets: AssetView[];
  checks: QuickCheck[];
  form: Required<BloodAndBileSaveCharacter>;
}

export interface BloodAndBileGroup {
  type: "blood.group";
  checks: BloodAndBileOpen[];
}

export interface BloodAndBileOpen {
  type: "blood.check";
  amends?: number | null;
  roll?: string | null;
  character: number;
  trait: Trait;
  difficulty: number;
  dangerous?: boolean;
  challenge?: number | null;
}

export interface BloodAndBileSaveCharacter {
  type: "blood.character";
  id?: number | null;
  name: string;
  dice: string[];
  assets?: Item[];
  charm_on?: CharmOn | null;
}

export interface BloodAndBileSheetsView {
  characters: BloodAndBileCharacterView[];
  challenges: Required<SaveChallenge>[];
  scene: Required<SetScene>;
  traits: TraitView[];
  difficulties: number[];
  dice_per_character: number;
}

export interface BloodDie {
  color: string;
  trait: Trait;
  lost: boolean;
  toggle: Required<SetBlood>;
}

export interface CalibrationState {
  revision: number;
  tray: Tray | null;
  running: "lesson" | "setup" | "trial" | null;
  setup: SetupView | null;
  lesson: LessonView | null;
  trial: TrialView | null;
  offers_trial: boolean;
  looks: Looks;
}

export type CallGroup =
  | BloodAndBileGroup
  | UnderfootGroup;

export interface CameraChoiceState {
  chosen: string;
  mirrored: boolean | null;
  untried: boolean;
  phone: Required<PhoneReport> | null;
}

export interface CameraChoose {
  type: "camera.choose";
  id: string;
}

export interface CameraMirror {
  type: "camera.mirror";
  on: boolean;
}

export type CameraOptions = Record<string, string>;

export interface CameraStatus {
  traits: Traits;
  name: string;
  state: "starting" | "ok" | "failed" | "ended" | "none";
  message: string | null;
}

export interface CameraStream {
  type: "camera.stream";
  address: string;
}

export interface CampaignView {
  id: number;
  name: string;
}

export interface CancelCheck {
  type: "cancel_check";
  check: number;
}

export interface Card {
  hotspot: Hotspot | null;
  table: QrLink;
  address: string;
  code: string;
}

export interface Chance {
  fraction: string;
  percent: string;
  value: number;
}

export type CharacterCheck =
  | BloodAndBileOpen
  | UnderfootOpen;

export type CharmOn =
  | 6
  | 1;

export type CheckCommand =
  | BankCup
  | ChooseLoss
  | ChooseWay
  | JoinThrows
  | Keep
  | KeepDice
  | Reconsider
  | TypeReroll;

export interface CheckView {
  id: number;
  game: string;
  character: string | null;
  title: string;
  stage: "throw" | "ask" | "decide" | "settled";
  prompt: string | null;
  dice_wanted: number;
  exact: boolean;
  chance: Chance | null;
  dice: DieView[];
  verdict: Verdict | null;
  success: boolean | null;
  advice: Advice[];
  notices: string[];
  questions: Question[];
  actions: Action[];
  terms: OpenCheck;
}

export interface ChooseGame {
  type: "choose_game";
  game: string;
}

export interface ChooseLoss {
  type: "blood.lose";
  check: number;
  dice: string[];
}

export interface ChooseRule {
  type: "rules.choose";
  rule: string;
  text: string;
}

export interface ChooseWay {
  type: "underfoot.way_on";
  check: number;
  way: "disaster" | "accepted" | "refused";
}

export interface CodeChange {
  type: "code.change";
}

export interface ColorEntry {
  name?: string;
  trait?: Trait | null;
}

export interface ColorGroupView {
  name: string;
  trait: Trait | null;
  suggested: boolean;
  id: string;
  pictures: string[];
}

export interface ColorLook {
  color: string;
  body: string | null;
}

export interface ColorReport {
  color: string;
  kind: string | null;
  faces: string[];
  repeats: number[];
  counts: number[];
  symbols: number;
  symbol_counts_as: CharmOn;
  shared: boolean;
  shape: Shape;
  chi_square: number | null;
  chance: number | null;
  finding: "too_few" | "undecided" | "fair" | "suspect" | "uneven" | "mixed";
  throws_needed: number;
  colors: number;
  told: [string, string];
}

export type Command =
  | AddSamples
  | ApplyRoll
  | CallGroup
  | CancelCheck
  | CheckCommand
  | ChooseGame
  | CorrectDie
  | DeleteCampaign
  | DismissRoll
  | DisownThrow
  | JoinCheck
  | JoinRoll
  | MoveCheck
  | NewCampaign
  | NewSession
  | OpenCampaign
  | OpenCheck
  | PickDice
  | PlaceRoll
  | RemoveSheet
  | RenameCampaign
  | RuleOnDispute
  | SayThrown
  | SetCharmOn
  | SheetCommand
  | ThrowAgain
  | TypeDice
  | Undo;

export interface CommandsState {
  version: string;
}

export interface Comparison {
  about: string;
  before: Tally;
  after: Tally;
  finding: string;
}

export interface CorrectDie {
  type: "correct_die";
  die: string;
  kind: "misread" | "count_as";
  face?: string | null;
  color?: string | null;
  shape?: Shape | null;
  replaces?: CharmOn | null;
  remove?: boolean;
}

export interface Correction {
  kind: "misread" | "count_as";
  roll_id: string;
  index: number;
  tray_id: string | null;
  picture_id: string | null;
  box: [number, number, number, number] | null;
  source: Source;
  read_face: string;
  read_color: string;
  face: string | null;
  color: string | null;
  die_kind: Kind | null;
  shape: Shape;
  removed: boolean;
  other_throws: string[];
}

export interface CountedDie {
  id: string | null;
  shape: Shape;
  face: string;
  color: string;
  source: Source;
  sure: boolean;
  doubts: Doubt[];
  number: number | null;
  d6: number | null;
}

export interface Cure {
  text: string;
  leads_to: "lesson" | "setup" | "teach" | null;
}

export interface DeleteCampaign {
  type: "delete_campaign";
  campaign: number;
}

export interface Delivery {
  plain_rolls: boolean;
  pictures: boolean;
  waiting: number;
  posted: number;
  notice: string | null;
  gone: boolean;
}

export interface DemoClear {
  type: "demo.clear";
}

export interface DemoDie {
  face?: string | null;
  color?: string;
  cocked?: boolean;
  kind?: string;
  shape?: "d4" | "d6" | "d8" | "d10" | "d%" | "d12" | "d20";
}

export interface DemoHand {
  type: "demo.hand";
  shown?: boolean;
}

export interface DemoKnock {
  type: "demo.knock";
  id: number;
  face?: string | null;
}

export interface DemoLight {
  type: "demo.light";
  blue?: number;
  green?: number;
  red?: number;
}

export interface DemoPaper {
  type: "demo.paper";
  laid?: boolean;
}

export interface DemoRemove {
  type: "demo.remove";
  ids: number[];
}

export interface DemoRethrow {
  type: "demo.rethrow";
  faces: Record<string, string | null>;
  cocked?: boolean;
}

export interface DemoState {
  dice: LyingDie[];
  busy: boolean;
  kinds: Record<string, string[]>;
  colors: string[];
}

export interface DemoThrow {
  type: "demo.throw";
  dice: DemoDie[];
  clear?: boolean;
}

export interface DiceForget {
  type: "dice.forget";
  of: SetAddress;
  ids: string[];
}

export interface DiceInPhoto {
  dice: PublicDie[];
}

export interface DicePutAway {
  type: "dice.put_away";
  of: SetAddress;
  put_away: boolean;
}

export interface DiceRecolor {
  type: "dice.recolor";
  of: SetAddress;
  color: string;
  name: string | null;
}

export interface DiceRemove {
  type: "dice.remove";
  of: SetAddress;
  die?: string | null;
}

export interface DiceRename {
  type: "dice.rename";
  of: SetAddress;
  name: string;
}

export interface DiceSymbol {
  type: "dice.symbol";
  of: SetAddress;
  ids: string[];
  replaces: 1 | 6;
}

export interface DiceTrait {
  type: "dice.trait";
  of: SetAddress;
  color: string;
  trait: Trait | null;
}

export type DiceWarnings = string[];

export interface Die {
  face: string;
  color: string;
  kind: Kind | null;
  shape: Shape;
}

export interface DieEntry {
  name?: string;
  set_name?: string;
  pattern?: "own" | "numbered" | "fate";
}

export interface DieFact {
  id: string | null;
  face: string;
  color: string;
  kind: Kind | null;
  doubts: Doubt[];
  read_face: string;
  read_color: string;
  origin: "read" | "typed" | "confirmed" | "misread" | "count_as";
  source: Source;
  rerolled_from: string | null;
  step: string | null;
  shape: Shape;
  read_shape: Shape;
}

export interface DiePicture {
  picture_id: string;
  index: number;
}

export interface DieToWeigh {
  shape?: Shape;
  color?: string | null;
  kind?: string | null;
}

export interface DieView {
  id: string;
  face: string;
  color: string;
  kind: Kind | null;
  doubts: Doubt[];
  read_face: string;
  read_color: string;
  origin: "read" | "typed" | "confirmed" | "misread" | "count_as";
  source: Source;
  rerolled_from: string | null;
  step: string | null;
  shape: Shape;
  read_shape: Shape;
  label: string;
  role: "plain" | "hit" | "miss" | "charm" | "lost" | "waiting" | "ignored";
  trait: string | null;
  conversion: string | null;
  notes: string[];
  actions: Action[];
}

export interface DiscordChoose {
  type: "discord.choose";
  choice: "plain_rolls" | "pictures";
  on: boolean;
}

export interface DiscordConnect {
  type: "discord.connect";
  address: string;
}

export interface DiscordDisconnect {
  type: "discord.disconnect";
}

export interface DiscordTest {
  type: "discord.test";
}

export interface DismissRoll {
  type: "dismiss_roll";
  roll: string;
}

export interface DisownThrow {
  type: "disown_throw";
  check: number;
}

export type Doubt =
  | "face"
  | "color"
  | "cocked"
  | "die";

export interface Entry {
  id: number;
  campaign: number;
  time: number;
  kind: "outcome" | "roll" | "correction" | "note";
  session: number;
  game: string;
  text: string;
  character: string | null;
  character_id: number | null;
  check: number | null;
  title: string | null;
  verdict: string | null;
  details: string[];
  success: boolean | null;
  is_contest: boolean;
  minds_color: boolean;
  outcome: string | null;
  tallies: Record<string, boolean | number>;
  dice: DieFact[];
  settled: boolean;
  source: Source | null;
  picture_id: string | null;
  correction: Correction | null;
  replaces: number | null;
  status: "standing" | "replaced" | "cancelled" | "undone";
  warning: boolean;
}

export interface Envelope {
  id: string;
  version: Version | null;
  command: ActivityEnd | ActivityPause | ActivityTap | ActivityVisit | AddSamples | ApplyRoll | BankCup | BloodAndBileGroup | BloodAndBileOpen | BloodAndBileSaveCharacter | CameraChoose | CameraMirror | CameraStream | CancelCheck | ChooseGame | ChooseLoss | ChooseRule | ChooseWay | CodeChange | CorrectDie | DeleteCampaign | DemoClear | DemoHand | DemoKnock | DemoLight | DemoPaper | DemoRemove | DemoRethrow | DemoThrow | DiceForget | DicePutAway | DiceRecolor | DiceRemove | DiceRename | DiceSymbol | DiceTrait | DiscordChoose | DiscordConnect | DiscordDisconnect | DiscordTest | DismissRoll | DisownThrow | Feed | JoinCheck | JoinRoll | JoinThrows | Keep | KeepDice | LessonBegin | LessonColor | LessonDie | LessonFace | LessonFinish | LessonLook | LessonMove | LessonRemove | LessonReopen | LessonTurn | LiarsDiceOpen | MarkAsset | MoveCheck | NewCampaign | NewGame | NewSession | OpenCampaign | OriginsAllow | OriginsRemove | PickDice | PlaceRoll | PowerOff | PowerRestart | Reconsider | RemoveSheet | RenameCampaign | RollByRule | RuleFileDelete | RuleFileSave | RuleOnDispute | SaveChallenge | SaveSpecies | SayThrown | SetBlood | SetCharmOn | SetDice | SetInput | SetPlayers | SetPoints | SetRoller | SetScene | SetScores | SetupBegin | SetupCorners | SetupDice | SetupDrag | SetupForget | SetupPaper | SetupSave | StartGame | ThrowAgain | TrialBegin | TrialConclude | TrialConfirm | TrialCorrect | TrialDecline | TrialForget | TrialGoOn | TrialLesson | TrialLook | TrialRepeat | TrialSkip | TrialTakeBack | TrialTeach | TypeDice | TypeReroll | UnderfootGroup | UnderfootOpen | UnderfootSaveCharacter | Undo | UseTrick | WifiAdd | WifiForget | WifiHotspot | WifiJoin;
}

export interface FaceEntry {
  name?: string;
  number?: number | null;
  charm?: boolean;
  repeats?: number;
}

export interface FaceGroupView {
  name: string;
  number: number | null;
  charm: boolean;
  repeats: number;
  suggested: boolean;
  id: string;
  face: string | null;
  pictures: string[];
  repeated: boolean;
  has_own_meaning: boolean;
}

export interface FaceLook {
  face: string;
  kind: string | null;
  picture: string;
  color: string | null;
}

export type Fairness = ColorReport[];

export interface Feed {
  type: "blood.feed";
  character: number;
  dice: string[];
}

export interface FlatDie {
  position: [number, number];
  lean: [number, number];
}

export type GameSheets =
  | BloodAndBileSheetsView
  | LiarsDiceSheetsView
  | RuleSheetsView
  | UnderfootSheetsView;

export interface GameView {
  id: string;
  title: string;
}

export interface GroupView {
  checks: number[];
  summary: string | null;
}

export interface Guess {
  code: string;
}

export interface HistoryPage {
  entries: Entry[];
  older: number | null;
  kept_pictures: string[];
  characters: Record<string, string>;
  sessions: number[];
}

export interface Hotspot {
  link: string;
  name: string;
  password: string;
  address: string;
  qr_code: string;
}

export interface HttpsLinks {
  tablet: QrLink;
  phone: QrLink;
}

export interface InputView {
  name: string;
  label: string;
  type: "number" | "switch" | "color" | "choice";
  default: boolean | number | string;
  min: number;
  max: number;
  choices: string[];
  value: boolean | number | string;
}

export interface Invite {
  link: string;
  code: string;
  addresses: string[];
  qr_code: string;
}

export interface Item {
  id?: string | null;
  name: string;
}

export interface JoinCheck {
  type: "join_check";
  check: number;
}

export interface JoinRoll {
  type: "join_roll";
  roll: string;
  joins: boolean;
}

export interface JoinThrows {
  type: "rules.join";
  check: number;
}

export interface Keep {
  type: "blood.keep";
  check: number;
  asset?: string | null;
  die?: string | null;
}

export interface KeepDice {
  type: "rules.keep";
  check: number;
}

export interface Kind {
  name: string;
  sides: Side[];
}

export interface Label {
  face: string | null;
  color: string | null;
  is_die: boolean;
  kind: string | null;
  shape: Shape;
}

export interface LastRoll {
  dice: Die[];
  tallies: Record<string, boolean | number> | null;
}

export interface LessonBegin {
  type: "lesson.begin";
}

export interface LessonColor {
  type: "lesson.color";
  id: string;
  entry: ColorEntry;
}

export interface LessonDie {
  type: "lesson.die";
  entry: DieEntry;
}

export interface LessonFace {
  type: "lesson.face";
  id: string;
  entry: FaceEntry;
}

export interface LessonFinish {
  type: "lesson.finish";
}

export interface LessonLook {
  type: "lesson.look";
}

export interface LessonMove {
  type: "lesson.move";
  id: string;
  part: "face" | "color";
  to: string | null;
}

export interface LessonRemove {
  type: "lesson.remove";
  ids: string[];
}

export interface LessonReopen {
  type: "lesson.reopen";
  of: SetAddress;
  name: string;
}

export interface LessonTurn {
  type: "lesson.turn";
  id: string;
}

export interface LessonView {
  name: string;
  set_name: string;
  pattern: "own" | "numbered" | "fate";
  editing: boolean;
  faces: FaceGroupView[];
  colors: ColorGroupView[];
  set_names: string[];
  put_away: boolean;
  unfinished: string | null;
  trouble: string | null;
  picture: SceneView | null;
}

export interface LiarsDiceOpen {
  type: "liars.check";
  amends?: number | null;
  roll?: string | null;
  count: number;
  face: string;
  bidder?: number | null;
  challenger?: number | null;
  in_play?: number | null;
  hand?: string[];
}

export interface LiarsDiceSheetsView {
  faces: string[];
  wild: string;
  most_dice: number;
  players: Player[];
  winner: string | null;
  most_players: number;
  most_dice_each: number;
  again: Required<StartGame>;
}

export interface LockedSettings {
  exposure_us: number | null;
  gain: number | null;
  color_gains: [number, number] | null;
  color_temperature: number | null;
  focus: number | null;
  mains_hz: number | null;
}

export interface Looks {
  faces: FaceLook[];
  colors: ColorLook[];
}

export interface LyingDie {
  color: string;
  cocked: boolean;
  kind: string;
  shape: "d4" | "d6" | "d8" | "d10" | "d%" | "d12" | "d20";
  face: string;
  id: number;
  x: number;
  y: number;
  angle: number;
  side: number;
  smear: [number, number];
}

export interface Mark {
  box: [number, number, number, number];
  label: string;
  shape: Shape;
  role: "plain" | "hit" | "miss" | "charm" | "lost" | "waiting" | "ignored";
  die: string | null;
}

export interface MarkAsset {
  type: "blood.mark_asset";
  character: number;
  asset: string;
  used: boolean;
}

export interface Measurement {
  tray: Tray;
  dice: number;
  advice: string[];
}

export type Motion =
  | "thrown"
  | "lying"
  | "moved"
  | "unclear";

export interface MoveCheck {
  type: "move_check";
  check: number;
  to: number;
}

export type MyDice = TaughtSet[];

export interface NewCampaign {
  type: "new_campaign";
  name: string;
}

export interface NewGame {
  type: "rules.new_game";
}

export interface NewSession {
  type: "new_session";
  number?: number | null;
}

export interface OddsRequest {
  text: string;
  inputs?: Record<string, boolean | number | string>;
  dice: DieToWeigh[];
  face?: string | null;
}

export interface OpenCampaign {
  type: "open_campaign";
  campaign: number;
}

export type OpenCheck =
  | CharacterCheck
  | LiarsDiceOpen
  | RollByRule;

export interface OriginsAllow {
  type: "origins.allow";
  address: string;
}

export interface OriginsRemove {
  type: "origins.remove";
  origin: string;
}

export interface OutcomeChance {
  label: string;
  success: boolean;
  chance: Chance;
}

export interface OverlayScene {
  character: string | null;
  title: string;
  headline: string | null;
  tone: string | null;
  provisional: boolean;
  details: string[];
  dice: DieView[];
}

export interface OverlayState {
  game: string;
  scene: OverlayScene | null;
  looks: Looks;
}

export interface PageState {
  boot: string;
  seq: number;
  table: View;
  camera: CameraStatus;
  moving: boolean;
  notices: Record<string, string>;
  parts: Parts;
}

export interface Parts {
  commands: CommandsState;
  calibration: CalibrationState;
  camera: CameraChoiceState;
  demo: DemoState;
  recordings: number;
  discord: Delivery;
  webhook: Delivery;
  wifi: WifiState;
}

export interface PhoneReport {
  slow: boolean;
  low_battery: boolean;
  kept_awake: boolean;
  locked: ("focus" | "exposure" | "white balance")[];
}

export interface PhoneSettings {
  lock: boolean;
}

export interface PickDice {
  type: "pick_dice";
  dice: string[];
}

export interface Picture {
  version: 1;
  roll: string;
  source: Source;
  width: number;
  height: number;
  dice: PicturedDie[];
  campaign: number | null;
}

export interface PicturedDie {
  box: [number, number, number, number];
  shape: Shape;
  face: string;
  color: string;
  sure: boolean;
  status: Motion;
  place: Square | null;
  word: Label | null;
}

export interface PlaceRoll {
  type: "place_roll";
  roll: string;
  place: "first" | "more" | "again" | "reroll" | "instead" | "afresh" | "new" | "ignore" | "thrown" | "kept" | "count_lying" | "leave_lying";
  way: number;
}

export interface PlainRollView {
  id: string;
  source: Source;
  dice: DieView[];
  total: number | null;
  headline: string;
  sure: boolean;
  notices: string[];
  questions: Question[];
  actions: Action[];
}

export interface Player {
  id: number;
  name: string;
  dice: number;
}

export interface PowerOff {
  type: "power.off";
}

export interface PowerRestart {
  type: "power.restart";
}

export interface Preview {
  refusal: string | null;
  text: string | null;
  check: CheckView | null;
}

export interface PreviewRequest {
  command: AddSamples | ApplyRoll | BankCup | BloodAndBileGroup | BloodAndBileOpen | BloodAndBileSaveCharacter | CancelCheck | ChooseGame | ChooseLoss | ChooseRule | ChooseWay | CorrectDie | DeleteCampaign | DismissRoll | DisownThrow | Feed | JoinCheck | JoinRoll | JoinThrows | Keep | KeepDice | LiarsDiceOpen | MarkAsset | MoveCheck | NewCampaign | NewGame | NewSession | OpenCampaign | PickDice | PlaceRoll | Reconsider | RemoveSheet | RenameCampaign | RollByRule | RuleOnDispute | SaveChallenge | SaveSpecies | SayThrown | SetBlood | SetCharmOn | SetDice | SetInput | SetPlayers | SetPoints | SetRoller | SetScene | SetScores | StartGame | ThrowAgain | TypeDice | TypeReroll | UnderfootGroup | UnderfootOpen | UnderfootSaveCharacter | Undo | UseTrick;
}

export interface PublicCheck {
  id: number;
  character: string | null;
  title: string;
  dice: CountedDie[];
  outcome: PublicOutcome | null;
}

export interface PublicDie {
  box: [number, number, number, number] | null;
  shape: Shape;
  face: string;
  color: string;
  confidence: number;
  sure: boolean;
  doubts: Doubt[];
  runner_up: RunnerUp;
}

export interface PublicOutcome {
  success: boolean;
  text: string;
}

export interface PublicRoll {
  id: string;
  source: Source;
  dice: PublicDie[];
}

export interface PublicState {
  campaign: string;
  game: string;
  camera: "starting" | "ok" | "failed" | "ended" | "none";
  roll: PublicRoll | null;
  check: PublicCheck | null;
}

export interface QrLink {
  link: string;
  qr_code: string;
}

export interface Question {
  kind: string;
  text: string;
  answers: Action[];
  dice: string[];
  blocking: boolean;
  picture: DiePicture | null;
  chooser: number | null;
}

export interface QuickCheck {
  name: string;
  label: string;
  note: string | null;
  command: OpenCheck;
}

export interface Reconsider {
  type: "blood.reconsider";
  check: number;
}

export interface RecoveryView {
  title: string;
  paragraphs: string[];
  button: string;
  restores: boolean;
  restarting: boolean;
}

export interface Refusal {
  error: string;
  reason: string;
}

export interface RemoteLinks {
  overlay: string;
  address: string;
  token: string;
  origins: string[];
  removable: string[];
}

export interface RemoveSheet {
  type: "remove_sheet";
  id: number;
}

export interface RenameCampaign {
  type: "rename_campaign";
  name: string;
}

export interface RollByRule {
  type: "rules.check";
  amends?: number | null;
  roll?: string | null;
  text?: string;
  player?: string | null;
  inputs?: Record<string, boolean | number | string>;
  count?: number | null;
}

export interface RollsPage {
  rolls: SettledRoll[];
  older: string | null;
}

export interface RuleEntry {
  id: string;
  own: boolean;
  name: string;
  about: string;
  text: string;
  playable: string | null;
  problem: string | null;
}

export interface RuleFileDelete {
  type: "rule_file.delete";
  rule: string;
}

export interface RuleFileSave {
  type: "rule_file.save";
  text: string;
  rule?: string | null;
  replacing?: string | null;
}

export interface RuleList {
  rules: RuleEntry[];
  folder: string;
}

export interface RuleOdds {
  count: number;
  caption: string;
  outcomes: OutcomeChance[];
  spread: Spread | null;
  faces: string[];
  note: string | null;
}

export interface RuleOnDispute {
  type: "rule_on_dispute";
  go_ahead: boolean;
}

export interface RuleSheetsView {
  rule: string;
  name: string;
  about: string;
  text: string;
  least_dice: number;
  most_dice: number;
  shapes: Shape[];
  awaited: Shape[];
  inputs: InputView[];
  players: string[];
  roller: string | null;
  scoreboard: ScoreboardView | null;
  last_roll: LastRoll | null;
  warning: string | null;
}

export interface RunnerUp {
  face: string | null;
  color: string | null;
}

export interface SaveChallenge {
  type: "blood.challenge";
  id?: number | null;
  name: string;
  total: number;
  progress?: number;
}

export interface SaveSpecies {
  type: "underfoot.species";
  id?: number | null;
  name: string;
  size: number;
  ability: string;
}

export interface SayThrown {
  type: "say_thrown";
  dice: string[];
  thrown: boolean;
}

export interface SceneView {
  id: string;
  size: [number, number];
  found: [number, number, number, number][];
}

export interface ScoreView {
  name: string;
  score: number;
}

export interface ScoreboardView {
  seats: ScoreView[];
  goal: number | null;
  winner: string | null;
}

export interface SetAddress {
  profile: "own" | "demo";
  set_name: string;
}

export interface SetBlood {
  type: "blood.set_blood";
  character: number;
  dice: string[];
}

export interface SetCharmOn {
  type: "set_charm_on";
  charm_on: CharmOn | null;
  color?: string | null;
}

export interface SetDice {
  type: "liars.set_dice";
  player: number;
  dice: number;
}

export interface SetInput {
  type: "rules.set";
  name: string;
  value: boolean | number | string;
}

export interface SetPlayers {
  type: "rules.players";
  players: string[];
}

export interface SetPoints {
  type: "underfoot.points";
  character: number;
  points: number;
}

export interface SetRoller {
  type: "rules.roller";
  player: string | null;
}

export interface SetScene {
  type: "blood.scene";
  difficulty?: number;
  dangerous?: boolean;
  challenge?: number | null;
}

export interface SetScores {
  type: "rules.scores";
  scores: Record<string, number>;
}

export interface SettledRoll {
  id: string;
  kind: "roll" | "outcome";
  status: "standing" | "replaced" | "cancelled" | "undone";
  replaces: string | null;
  time: string;
  session: number;
  game: string;
  character: string | null;
  title: string | null;
  success: boolean | null;
  verdict: string | null;
  outcome: string | null;
  tallies: Record<string, boolean | number>;
  total: number | null;
  text: string;
  notes: string[];
  dice: CountedDie[];
}

export interface SetupBegin {
  type: "setup.begin";
}

export interface SetupCorners {
  type: "setup.corners";
  corners: [number, number][];
  mains_hz?: 50 | 60;
}

export interface SetupDice {
  type: "setup.dice";
}

export interface SetupDrag {
  type: "setup.drag";
  corners: [number, number][];
  mains_hz: 50 | 60;
}

export interface SetupForget {
  type: "setup.forget";
}

export interface SetupPaper {
  type: "setup.paper";
  skip: boolean;
}

export interface SetupSave {
  type: "setup.save";
}

export interface SetupView {
  step: "corners" | "paper" | "dice" | "review";
  working: boolean;
  trouble: string | null;
  corners: [number, number][];
  mains_hz: number;
  ratio: number;
  asks_mains: boolean;
  measurement: Measurement | null;
}

export type Shape =
  | "d4"
  | "d6"
  | "d8"
  | "d10"
  | "d%"
  | "d12"
  | "d20";

export type SheetCommand =
  | BloodAndBileSaveCharacter
  | ChooseRule
  | Feed
  | MarkAsset
  | NewGame
  | SaveChallenge
  | SaveSpecies
  | SetBlood
  | SetDice
  | SetInput
  | SetPlayers
  | SetPoints
  | SetRoller
  | SetScene
  | SetScores
  | StartGame
  | UnderfootSaveCharacter
  | UseTrick;

export interface Side {
  face: string;
  number: number | null;
  charm: boolean;
}

export interface Skill {
  id?: string | null;
  name: string;
  points: number;
}

export type Source =
  | "camera"
  | "photo"
  | "typed"
  | "simulated"
  | "video";

export interface Spread {
  tally: string;
  label: string;
  mean: number;
  bars: Bar[];
}

export interface Square {
  x: number;
  y: number;
  side: number;
  angle: number;
}

export interface StartGame {
  type: "liars.start";
  players: string[];
  dice?: number;
}

export interface Tally {
  right: number;
  asked: number;
  wrong: number;
}

export interface TaughtDie {
  name: string;
  faces: TaughtFace[];
}

export interface TaughtExample {
  id: string;
  origin: "lesson" | "correction" | "folder";
  face: string | null;
  color: string | null;
  is_die: boolean;
  kind: string | null;
  shape: Shape;
}

export interface TaughtFace {
  face: string;
  number: number | null;
  charm: boolean;
  repeats: number;
  picture: string | null;
}

export interface TaughtSet {
  profile: "own" | "demo";
  name: string;
  put_away: boolean;
  dice: TaughtDie[];
  colors: Record<string, Trait | null>;
  examples: TaughtExample[];
}

export interface ThrowAgain {
  type: "throw_again";
  die?: string | null;
}

export type Trait =
  | "brawn"
  | "guile"
  | "reflexes";

export interface TraitView {
  id: Trait;
  label: string;
  color: string;
}

export interface Traits {
  live: boolean;
  simulated: boolean;
  reopens: boolean;
  has_picture: boolean;
  needs_mains: boolean;
}

export interface Tray {
  camera: string;
  frame_size: [number, number];
  corners: [number, number][];
  die_px: number;
  white_gains: [number, number, number];
  settings: LockedSettings;
  flat_dice: FlatDie[];
  walls: number[];
}

export interface Trial {
  problem: string | null;
  line: number | null;
  sheets: RuleSheetsView | null;
  dice: DieView[];
  verdict: Verdict | null;
}

export interface TrialBegin {
  type: "trial.begin";
}

export interface TrialConclude {
  type: "trial.conclude";
}

export interface TrialConfirm {
  type: "trial.confirm";
  picture: string;
}

export interface TrialCorrect {
  type: "trial.correct";
  picture: string;
  at: number;
  shape: Shape;
  face: string;
  color: string;
  status: "die" | "no die" | "left out";
}

export interface TrialDecline {
  type: "trial.decline";
}

export interface TrialDieView {
  at: number;
  scene: string;
  size: [number, number];
  box: [number, number, number, number];
  shape: Shape;
  face: string;
  color: string;
  status: "die" | "no die" | "left out";
  outcome: "asked" | "right" | "wrong" | null;
  note: string;
}

export interface TrialForget {
  type: "trial.forget";
}

export interface TrialGoOn {
  type: "trial.go_on";
}

export interface TrialLesson {
  type: "trial.lesson";
}

export interface TrialLook {
  type: "trial.look";
}

export interface TrialRepeat {
  type: "trial.repeat";
}

export interface TrialRequest {
  text: string;
  inputs?: Record<string, boolean | number | string>;
  sides?: number[];
  count?: number;
}

export interface TrialSkip {
  type: "trial.skip";
  picture: string;
}

export interface TrialTakeBack {
  type: "trial.take_back";
}

export interface TrialTeach {
  type: "trial.teach";
}

export interface TrialThrowView {
  picture: SceneView;
  dice: TrialDieView[];
  unfinished: string | null;
}

export interface TrialView {
  confirmed: number;
  wanted: number;
  waiting: number;
  throw: TrialThrowView | null;
  verdict: VerdictView | null;
  trouble: string | null;
}

export interface TrickView {
  id: string;
  name: string;
  cost: number;
  can_buy: number;
  use: Required<UseTrick> | null;
}

export interface TypeDice {
  type: "type_dice";
  dice: TypedDie[];
}

export interface TypeReroll {
  type: "type_reroll";
  check: number;
  die: string;
  face: string;
}

export interface TypedDie {
  face: string;
  color?: string;
  shape?: Shape;
}

export interface UnderfootCharacterView {
  id: number;
  name: string;
  species: string;
  size: number;
  ability: string;
  bonus_die: boolean;
  points: number;
  skills: Required<Skill>[];
  tricks: TrickView[];
  checks: QuickCheck[];
  budget: string;
  form: Required<UnderfootSaveCharacter>;
}

export interface UnderfootGroup {
  type: "underfoot.group";
  checks: UnderfootOpen[];
}

export interface UnderfootOpen {
  type: "underfoot.check";
  amends?: number | null;
  roll?: string | null;
  character: number;
  kind: Approach;
  skill?: string | null;
  ability?: boolean;
  trick?: string | null;
  bought?: number;
  extra_dice?: number;
}

export interface UnderfootSaveCharacter {
  type: "underfoot.character";
  id?: number | null;
  name: string;
  species: number;
  size_shift?: -1 | 0 | 1;
  skills?: Skill[];
  tricks?: Item[];
  charm_on?: CharmOn | null;
}

export interface UnderfootSheetsView {
  characters: UnderfootCharacterView[];
  species: Required<SaveSpecies>[];
  kinds: ApproachView[];
  sizes: number[];
  budget_help: string;
}

export interface Undo {
  type: "undo";
}

export interface UseTrick {
  type: "underfoot.trick";
  character: number;
  trick: string;
}

export interface Verdict {
  headline: string;
  tone: "success" | "failure" | "mixed";
  details: string[];
}

export interface VerdictView {
  headline: string;
  tally: Tally;
  remarks: string[];
  misses: TrialDieView[];
  cures: Cure[];
  comparison: Comparison | null;
  comparing: boolean;
  learned: number;
}

export interface Version {
  table: number;
  tray: string;
}

export interface View {
  version: number;
  revision: number;
  campaign: CampaignView;
  campaigns: CampaignView[];
  session: number;
  game: string;
  games: GameView[];
  faces: string[];
  colors: Record<string, Trait | null>;
  shapes: Record<string, string[]>;
  charm_on: CharmOn;
  charm_on_by_color: Record<string, CharmOn>;
  sheets: GameSheets;
  check: CheckView | null;
  earlier: CheckView[];
  queue: CheckView[];
  group: GroupView | null;
  plain_roll: PlainRollView | null;
  focus: "check" | "plain_roll" | "none";
  questions: Question[];
  repeat: Action | null;
  undo: Action | null;
  picture_id: string | null;
  picture_size: [number, number] | null;
  marks: Mark[];
  log: Entry[];
}

export interface WifiAdd {
  type: "wifi.add";
  name: string;
  password: string;
}

export interface WifiForget {
  type: "wifi.forget";
  name: string;
}

export interface WifiHotspot {
  type: "wifi.hotspot";
}

export interface WifiJoin {
  type: "wifi.join";
  name: string;
}

export interface WifiState {
  network: string | null;
  on_hotspot: boolean;
  wired: boolean;
  changing: boolean;
  known: string[];
  nearby: string[];
  fault: string | null;
  failure: string | null;
}

export interface Routes {
  cameras: { takes: undefined; gives: CameraOptions };
  card: { takes: undefined; gives: Card };
  command: { takes: Envelope; gives: PageState };
  diceWarnings: { takes: undefined; gives: DiceWarnings };
  dieJpeg: { takes: { roll: string; index: number }; gives: null };
  events: { takes: undefined; gives: null };
  exportCampaign: { takes: { campaign: number }; gives: null };
  exportDice: { takes: { profile: "own" | "demo"; set_name: string }; gives: null };
  faceJpeg: { takes: { id: string }; gives: null };
  fairnessByColor: { takes: undefined; gives: Fairness };
  history: { takes: { character?: string | null; session?: number | null; before?: number | null; rolls_only?: boolean }; gives: HistoryPage };
  historyCsv: { takes: { character?: string | null; session?: number | null; zone?: string | null }; gives: null };
  httpsLinks: { takes: undefined; gives: HttpsLinks };
  importCampaign: { takes: { id?: string | null }; gives: PageState };
  importDice: { takes: { id?: string | null }; gives: PageState };
  invitation: { takes: { seat?: number | null }; gives: Invite };
  lessonPhoto: { takes: { id?: string | null }; gives: PageState };
  liveJpeg: { takes: undefined; gives: null };
  pairByCode: { takes: Guess; gives: null };
  phoneFrame: { takes: { phone: string; run: number; taken_ms: number }; gives: null };
  phoneReport: { takes: PhoneReport; gives: PhoneSettings };
  photo: { takes: { id?: string | null }; gives: PageState };
  preview: { takes: PreviewRequest; gives: Preview };
  recordedThrows: { takes: undefined; gives: null };
  recovery: { takes: undefined; gives: RecoveryView };
  remoteLinks: { takes: undefined; gives: RemoteLinks };
  restore: { takes: undefined; gives: RecoveryView };
  rollJpeg: { takes: { roll: string }; gives: null };
  rollPicture: { takes: { roll: string }; gives: Picture };
  ruleOdds: { takes: OddsRequest; gives: RuleOdds };
  rules: { takes: undefined; gives: RuleList };
  sceneJpeg: { takes: { id: string }; gives: null };
  sessionRecap: { takes: { session: number; character?: string | null; zone?: string | null }; gives: null };
  state: { takes: undefined; gives: PageState };
  taughtDice: { takes: undefined; gives: MyDice };
  trialPhoto: { takes: { id?: string | null }; gives: PageState };
  tryRule: { takes: TrialRequest; gives: Trial };
}
