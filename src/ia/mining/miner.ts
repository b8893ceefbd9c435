import { clusterShapes, fits } from './grouping.ts';
import { quickKeyOf, shapeOf } from './shapes.ts';

const MAX_SHAPES = 30_000;
const MAX_QUICK_KEYS = 200_000;
const MAX_DEVICES = 200;
/** Once there is no room for shapes, a new one is compared with this many of the commonest templates of its length. */
const MAX_COMPARED = 50;
const MAX_SLOTS = 48;
const MINUTE_MS = 60_000;
export const TREND_LENGTH = 12;

/** This is what is known of the lines that have one shape. */
export interface Shape {
  words: string[];
  count: number;
  example: string;
  devices: Set<string>;
  /** These are the earliest and the latest time. They are infinite if no line has a time stamp. */
  first: number;
  last: number;
  /** Maps the number of each slot of time to its count of lines. */
  slots: Map<number, number>;
}

export interface Template extends Pick<Shape, 'first' | 'last'> {
  words: string[];
  shapes: Shape[];
  count: number;
  devices: string[];
  /** These count the lines in equal spans of the log's time. There are none if it has no time stamps. */
  trend: number[];
}

/** A text that is cut from a large one keeps all of that in memory. */
const copyOf = (text: string): string => Buffer.from(text).toString();

/** Groups messages into templates, in one pass and in bounded memory. */
export class Miner {
  /** This counts the lines that fitted no template once there was no room for more. */
  ungrouped = 0;
  first = Infinity;
  last = -Infinity;
  private readonly shapes = new Map<string, Shape>();
  private readonly byQuickKey = new Map<number, Shape>();
  private common: Map<number, Template[]> | undefined;
  private slotMs = MINUTE_MS;

  /** Returns the shape that the message has been counted under. */
  add(message: string, line: string, device?: string, time?: number): Shape | undefined {
    const key = quickKeyOf(message);
    const shape = this.byQuickKey.get(key) ?? this.shapeFor(message, line, key);
    if (!shape) {
      this.ungrouped++;
      return undefined;
    }
    shape.count++;
    if (device && shape.devices.size < MAX_DEVICES && !shape.devices.has(device)) shape.devices.add(copyOf(device));
    if (time !== undefined) this.countAt(shape, time);
    return shape;
  }

  templates(): Template[] {
    const clusters = clusterShapes(
      Array.from(this.shapes.values(), (shape) => ({ words: shape.words, members: [shape] })),
    );
    return clusters.map(({ words, members }) => ({
      words,
      shapes: members.toSorted((a, b) => b.count - a.count),
      count: members.reduce((sum, { count }) => sum + count, 0),
      devices: [...new Set(members.flatMap(({ devices }) => [...devices]))].sort(),
      first: members.reduce((least, { first }) => Math.min(least, first), Infinity),
      last: members.reduce((most, { last }) => Math.max(most, last), -Infinity),
      trend: this.trendOf(members),
    }));
  }

  private shapeFor(message: string, line: string, quickKey: number): Shape | undefined {
    const words = shapeOf(message);
    const text = words.join(' ');
    let shape = this.shapes.get(text);
    if (!shape && this.shapes.size < MAX_SHAPES) {
      const own = copyOf(text);
      shape = {
        words: own.split(' '),
        count: 0,
        example: copyOf(line),
        devices: new Set(),
        first: Infinity,
        last: -Infinity,
        slots: new Map(),
      };
      this.shapes.set(own, shape);
    }
    shape ??= this.commonOfLength(words.length).find((template) => fits(template.words, words))?.shapes[0];
    if (this.byQuickKey.size >= MAX_QUICK_KEYS) this.byQuickKey.clear();
    if (shape) this.byQuickKey.set(quickKey, shape);
    return shape;
  }

  private commonOfLength(length: number): Template[] {
    if (!this.common) {
      this.common = new Map();
      for (const template of this.templates().sort((a, b) => b.count - a.count)) {
        const known = this.common.get(template.words.length) ?? [];
        if (known.length < MAX_COMPARED) this.common.set(template.words.length, [...known, template]);
      }
    }
    return this.common.get(length) ?? [];
  }

  private countAt(shape: Shape, time: number): void {
    const { slots } = shape;
    if (time < shape.first) shape.first = time;
    if (time > shape.last) shape.last = time;
    this.first = Math.min(this.first, time);
    this.last = Math.max(this.last, time);
    while (this.last - this.first > MAX_SLOTS * this.slotMs) this.widenSlots();
    const slot = Math.floor(time / this.slotMs);
    slots.set(slot, (slots.get(slot) ?? 0) + 1);
  }

  private widenSlots(): void {
    this.slotMs *= 2;
    for (const { slots } of this.shapes.values()) {
      const narrow = [...slots];
      slots.clear();
      for (const [slot, count] of narrow)
        slots.set(Math.floor(slot / 2), (slots.get(Math.floor(slot / 2)) ?? 0) + count);
    }
  }

  private trendOf(shapes: Shape[]): number[] {
    if (this.first > this.last) return [];
    const [first = 0, last = 0] = [this.first, this.last].map((time) => Math.floor(time / this.slotMs));
    const perSpan = Math.ceil((last - first + 1) / TREND_LENGTH);
    const trend = Array<number>(Math.ceil((last - first + 1) / perSpan)).fill(0);
    for (const { slots } of shapes)
      for (const [slot, count] of slots) {
        const at = Math.floor((slot - first) / perSpan);
        trend[at] = (trend[at] ?? 0) + count;
      }
    return trend;
  }
}
