import { mountShell } from "../shared/ui/shell.js";
import { mountAgent } from "./othello/play/agent.js";
import { mountGame } from "./othello/play/game.js";
import { mountLesson } from "./othello/race/lesson.js";
import { mountRace } from "./othello/race/race.js";
import { migrate, update } from "./othello/state.js";
import { mountParts } from "./othello/tabs.js";
import { mountWatch } from "./othello/watch/watch.js";

migrate();
mountParts();
mountWatch();
mountRace();
mountGame();
mountAgent();
mountLesson();
mountShell();
update();
