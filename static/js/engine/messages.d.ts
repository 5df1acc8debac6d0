// What a page and its engine's worker tell each other. Requests and sockets speak ASGI, as they do to a server.

/** The page's first message. Addresses are whole. An engine for students' rules is sealed. */
export type Start = { archives: string[]; pyodide: string; extras: Record<string, string>; edition: string; sealed: boolean };

/** A job is wanted for as long as the address `lease` can be fetched. */
export type Scope = { type: "http" | "websocket"; address: string; method?: string; content_type?: string; lease?: string };

export type PageEvent =
  | { type: "http.request"; body: Uint8Array }
  | { type: "websocket.connect" }
  | { type: "websocket.receive"; text: string };

/** A number names one request or socket. */
export type Call =
  | { type: "open"; number: number; scope: Scope }
  | { type: "event"; number: number; event: PageEvent }
  | { type: "close"; number: number }
  | { type: "allow"; code: string }
  | { type: "ping" };

export type EngineEvent =
  | { type: "http.response.start"; status: number; headers: [Uint8Array, Uint8Array][] }
  | { type: "http.response.body"; body: Uint8Array }
  | { type: "websocket.accept" }
  | { type: "websocket.send"; text?: string; bytes?: Uint8Array<ArrayBuffer> }
  | { type: "websocket.close"; code: number; reason: string }
  | { type: "alive" }
  | { type: "end" };

/** A sealed engine reports a "turn" whenever it takes up calls, with the number of the last that it has opened. */
export type Report =
  | { type: "turn"; opened: number }
  | { type: "fetched"; bytes: number }
  | { type: "failed"; cause: string }
  | { type: "event"; number: number; event: EngineEvent };

/** Upright strips of RGBA at the working size, and a small PNG on each colour of paper. */
export type DecodedPicture =
  | { width: number; height: number; strips: Uint8ClampedArray[]; previews: Record<"white" | "black", ArrayBuffer> }
  | { failed: "file" | "canvas" };

/** What the worker itself answers to Python. */
export type Answer = { type: "picture"; number: number; picture: DecodedPicture };
