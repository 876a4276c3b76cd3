/** The way to the server. src/amble/studio/messages.py describes the packets. */
import { toast } from "./notices";
import { Signal } from "./signal";

export const token = new URLSearchParams(location.search).get("token") ?? "";

/** A request that the server refused. Unless it is caught, the page shows its message. */
export class Refusal extends Error {}

interface Packet {
  topic?: string;
  value?: unknown;
  batch?: true;
  id?: number | null;
  result?: unknown;
  error?: string;
}

const ARRAY_TYPES = { float32: Float32Array, int32: Int32Array, uint8: Uint8Array };
const MOST_CHARACTERS = 1_000_000;
const LONGEST_RETRY_MS = 3000;

function unpack(buffer: ArrayBuffer): Packet {
  const length = new DataView(buffer).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_key, value) => {
    if (!Array.isArray(value?.$array)) return value;
    const [type, offset, count] = value.$array as [keyof typeof ARRAY_TYPES, number, number];
    return new ARRAY_TYPES[type](buffer, 4 + length + offset, count);
  });
}

export class Connection {
  readonly changed = new Signal<[connected: boolean]>();
  private socket!: WebSocket;
  private retryMs = 100;
  private lastId = 0;
  private readonly waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  private readonly newest = new Map<string, unknown>();
  private readonly topics = new Map<string, Signal<[never]>>();

  constructor() {
    this.open();
  }

  get connected(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  call<Result>(address: string, args: object = {}): Promise<Result> {
    const id = ++this.lastId;
    const text = JSON.stringify({ id, call: address, args });
    if (!this.connected) return Promise.reject(new Refusal("The studio's server cannot be reached."));
    if (text.length > MOST_CHARACTERS) return Promise.reject(new Refusal("This is too much to send at once."));
    this.socket.send(text);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** A call with no reply, dropped while there is no connection. */
  send(address: string, args: object = {}): void {
    if (this.connected) this.socket.send(JSON.stringify({ call: address, args }));
  }

  /** Hears a topic's present value, if it has one, and every later one. */
  on<Value>(topic: string, listener: (value: Value) => void): void {
    const signal = this.topics.get(topic) ?? new Signal();
    this.topics.set(topic, signal);
    signal.listen(listener);
    if (this.newest.has(topic)) queueMicrotask(() => listener(this.newest.get(topic) as Value));
  }

  private open(): void {
    this.socket = new WebSocket(`ws://${location.host}/socket?token=${encodeURIComponent(token)}`);
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => this.receive(unpack(data));
    this.socket.onopen = () => {
      this.retryMs = 100;
      this.changed.emit(true);
    };
    this.socket.onclose = () => {
      for (const { reject } of this.waiting.values()) reject(new Refusal("The connection to the server was lost."));
      this.waiting.clear();
      this.changed.emit(false);
      setTimeout(() => this.open(), this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    };
  }

  private receive({ topic, value, batch, id, result, error }: Packet): void {
    const caller = this.waiting.get(id ?? 0);
    this.waiting.delete(id ?? 0);
    if (batch) {
      this.send("studio.confirm");
    } else if (topic) {
      this.newest.set(topic, value);
      this.topics.get(topic)?.emit(value as never);
    } else if (error === undefined) {
      caller?.resolve(result as never);
    } else if (caller) {
      caller.reject(new Refusal(error));
    } else {
      toast(error, "error");
    }
  }
}
