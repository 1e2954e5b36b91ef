// The card of one flag: why, the rule and a question. It opens on hover, on a click and from the keyboard.
import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  keymap,
  type Rect,
  showTooltip,
  type Tooltip,
  type TooltipView,
  ViewPlugin,
} from "@codemirror/view";
import type { GadflyAnnotation } from "../api/types.ts";
import { actions, button } from "../ui/buttons.ts";
import { h } from "../ui/dom.ts";
import { flagField, flagsOf, relatedRange } from "./flags.ts";
import { flagAt } from "./highlights.ts";

const HOVER_MS = 250;
const LEAST_MARGIN = 250;

export interface CardActions {
  dismiss: (annotation: GadflyAnnotation) => Promise<void>;
  mute: (annotation: GadflyAnnotation) => Promise<void>;
}

interface OpenCard {
  annotation: GadflyAnnotation;
  /** It was asked for, so it stays when the pointer leaves. */
  pinned: boolean;
}

const setCard = StateEffect.define<OpenCard | null>();

const cardField = StateField.define<OpenCard | null>({
  create: () => null,
  update(card, change) {
    for (const effect of change.effects) if (effect.is(setCard)) return effect.value;
    if (!card || change.docChanged || change.selection) return null;
    const flagsChanged = change.state.field(flagField) !== change.startState.field(flagField);
    return flagsChanged && !flagsOf(change.state).some(({ id }) => id === card.annotation.id) ? null : card;
  },
});

function closeCard(view: EditorView): boolean {
  if (!view.state.field(cardField)) return false;
  view.dispatch({ effects: setCard.of(null) });
  return true;
}

type Part = "explanation" | "rule" | "question";

function wordsOf(annotation: GadflyAnnotation, part: Part): string {
  return annotation.withheld?.includes(part)
    ? `The ${part} is withheld: it may have offered wording.`
    : annotation[part];
}

/** The other end of the remark, which a click goes to. */
function relatedView(view: EditorView, { id, related }: GadflyAnnotation): HTMLElement | false {
  const range = relatedRange(view.state, id);
  if (!related || !range) return false;
  const go = (): void => {
    const effects = EditorView.scrollIntoView(range.from, { y: "center" });
    view.dispatch({ selection: { anchor: range.from, head: range.to }, effects });
    view.focus();
  };
  const line = view.state.doc.lineAt(range.from).number;
  return h("div", "related", h("q", {}, related.quote), button(`Go to line ${line}`, go, "plain small"));
}

function cardView(view: EditorView, annotation: GadflyAnnotation, { dismiss, mute }: CardActions): HTMLElement {
  const paragraph = (part: Part, name: string): HTMLElement =>
    h("p", annotation.withheld?.includes(part) ? "withheld" : name, wordsOf(annotation, part));
  const card = h(
    "div",
    { class: `flag-card ${annotation.category}`, role: "dialog", "aria-label": "Gadfly feedback" },
    h("p", "kind", annotation.category, annotation.severity === "high" && h("span", {}, " · important")),
    paragraph("rule", "rule"),
    paragraph("explanation", "why"),
    relatedView(view, annotation),
    paragraph("question", "question"),
    actions(
      button("Dismiss", () => dismiss(annotation), "plain small"),
      button("Mute this rule", () => mute(annotation), "plain small"),
    ),
  );
  card.addEventListener("keydown", (event) => event.key === "Escape" && closeCard(view) && view.focus());
  return card;
}

/** Moves the cursor to the next or the previous flag, around the ends, and opens its card. */
export function stepToFlag(view: EditorView, step: 1 | -1): boolean {
  const flags = flagsOf(view.state);
  const { head } = view.state.selection.main;
  const card = view.state.field(cardField);
  const current = card?.pinned ? flags.findIndex(({ id }) => id === card.annotation.id) : -1;
  const nearest =
    step > 0 ? flags.find(({ anchor }) => anchor.from >= head) : flags.findLast(({ anchor }) => anchor.from < head);
  const annotation =
    current >= 0 ? flags.at((current + step) % flags.length) : (nearest ?? flags.at(step > 0 ? 0 : -1));
  if (annotation) goToFlag(view, annotation);
  return true;
}

export function goToFlag(view: EditorView, annotation: GadflyAnnotation): void {
  const { anchor, related } = annotation;
  const words = (["explanation", "rule", "question"] as const).map((part) => wordsOf(annotation, part)).join(" ");
  view.dispatch({
    selection: { anchor: anchor.from },
    effects: [
      setCard.of({ annotation, pinned: true }),
      EditorView.scrollIntoView(anchor.from, { y: "nearest", yMargin: 240 }),
      EditorView.announce.of(`${anchor.quote}. ${words}${related ? ` Beside: ${related.quote}` : ""}`),
    ],
  });
  view.focus();
}

function isInCard(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(".flag-card") !== null;
}

const pointer = ViewPlugin.define((view) => {
  const listening = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const rest = (event: MouseEvent): void => {
    const { target } = event;
    const card = view.state.field(cardField);
    const annotation = event.type === "mouseleave" ? undefined : flagAt(view, event);
    if (view.composing || annotation?.id === card?.annotation.id) return;
    if (isInCard(target)) return;
    if (annotation) view.dispatch({ effects: setCard.of({ annotation, pinned: false }) });
    else if (!card?.pinned) closeCard(view);
  };
  const hover = (event: MouseEvent): void => {
    clearTimeout(timer);
    if (event.buttons === 0) timer = setTimeout(rest, HOVER_MS, event);
  };
  const click = (event: MouseEvent): void => {
    const annotation = view.state.selection.main.empty && !isInCard(event.target) && flagAt(view, event);
    if (annotation) view.dispatch({ effects: setCard.of({ annotation, pinned: true }) });
  };
  view.dom.addEventListener("mousemove", hover, listening);
  view.dom.addEventListener("mouseleave", hover, listening);
  view.dom.addEventListener("click", click, listening);
  return {
    update: ({ docChanged }) => docChanged && clearTimeout(timer),
    destroy: () => {
      clearTimeout(timer);
      listening.abort();
    },
  };
});

/** In the margin, level with the flag, if there is room. Otherwise under the flag's last line. */
function placedCard(view: EditorView, { anchor }: GadflyAnnotation, dom: HTMLElement): TooltipView {
  const room =
    view.scrollDOM.getBoundingClientRect().left +
    view.scrollDOM.clientWidth -
    view.contentDOM.getBoundingClientRect().right;
  const inMargin = room >= LEAST_MARGIN;
  if (inMargin) dom.style.width = `${Math.min(room - 16, 340)}px`;
  dom.classList.toggle("in-margin", inMargin);
  const getCoords = (): Rect => {
    const first = view.coordsAtPos(anchor.from) ?? view.contentDOM.getBoundingClientRect();
    if (!inMargin)
      return {
        left: first.left - 14,
        right: first.left,
        top: first.top,
        bottom: (view.coordsAtPos(anchor.to, -1) ?? first).bottom,
      };
    const { right } = view.contentDOM.getBoundingClientRect();
    const top = Math.min(first.top - 12, view.dom.getBoundingClientRect().bottom - dom.offsetHeight - 8);
    return { left: right, right, top, bottom: top };
  };
  return { dom, getCoords, offset: { x: 0, y: inMargin ? 0 : 8 } };
}

/** While a card is open, its words stand out, and so does the other end of its remark. */
const ends = EditorView.decorations.compute([cardField], (state) => {
  const annotation = state.field(cardField)?.annotation;
  if (!annotation) return Decoration.none;
  const mark = Decoration.mark({ class: `flag-end ${annotation.category}` });
  const both = [annotation.anchor, relatedRange(state, annotation.id)];
  return Decoration.set(
    both.flatMap((end) => (end && end.from < end.to ? mark.range(end.from, end.to) : [])),
    true,
  );
});

export function flagCards(cardActions: CardActions): Extension {
  const tooltipFor = ({ annotation }: OpenCard): Tooltip => ({
    pos: annotation.anchor.from,
    end: annotation.anchor.to,
    create: (view) => placedCard(view, annotation, cardView(view, annotation, cardActions)),
  });
  return [
    cardField,
    ends,
    pointer,
    showTooltip.from(cardField, (card) => card && tooltipFor(card)),
    Prec.high(
      keymap.of([
        ...["F8", "Mod-]"].map((key) => ({ key, run: (view: EditorView) => stepToFlag(view, 1) })),
        ...["Shift-F8", "Mod-["].map((key) => ({ key, run: (view: EditorView) => stepToFlag(view, -1) })),
        { key: "Escape", run: closeCard },
      ]),
    ),
  ];
}
