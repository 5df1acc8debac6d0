import { mountAgent } from "../othello/agent.js";
import { mountGame } from "../othello/game.js";
import { mountLesson } from "../othello/lesson.js";
import { mountParts } from "../othello/parts.js";
import { mountRace } from "../othello/race.js";
import { migrate, update } from "../othello/state.js";
import { mountWatch } from "../othello/watch.js";
import { mountShell } from "../shared/shell.js";

migrate();
mountParts();
mountWatch();
mountRace();
mountGame();
mountAgent();
mountLesson();
mountShell();
update();
