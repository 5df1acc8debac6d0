// Saving a maze as a file.

import { download, request } from "../../../shared/transport/api.js";
import { notify, showError } from "../../../shared/ui/notices.js";

/** @import { Maze } from "../../../shared/server.js" */

/**
 * @param {Maze} maze
 * @param {string} format txt, csv or png
 */
export async function exportMaze(maze, format) {
  try {
    const response = await request(`api/mazes/write?format=${format}`, maze);
    const filename = response.headers.get("Content-Disposition")?.split("''")[1] ?? `maze.${format}`;
    download(await response.blob(), decodeURIComponent(filename));
    const losses = JSON.parse(response.headers.get("X-Fabl-Losses") ?? "[]");
    if (losses.length) notify(losses.join(" "), { key: "export" });
  } catch (error) {
    showError(error);
  }
}
