// The steps that `serac maintain` proposes, to run one at a time.
import { cancel, follow } from "../app/api.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count, number, percent } from "../ui/format.js";
import { card, empty, figures } from "../ui/parts.js";
import { failureNote } from "../ui/slot.js";

const TITLES = new Map([
  ["rewrite_data_files", "Compact data files"],
  ["convert_equality_deletes", "Turn equality deletes into positions"],
  ["rewrite_position_delete_files", "Merge position deletes"],
  ["remove_dangling_deletes", "Drop deletes that hide nothing"],
  ["rewrite_manifests", "Merge manifests"],
  ["expire_snapshots", "Expire old snapshots"],
]);

/** By table. A step goes on while the user looks at other views. */
const running = new Map();

export function maintenanceCard(table, diagnosis) {
  const key = JSON.stringify(table.names);
  const activity = h("div", { role: "status" });
  const buttons = [];

  async function watch(start) {
    buttons.forEach((button) => (button.disabled = true));
    try {
      const { task, step } = await start();
      running.set(key, { task, step });
      const line = progressLine(TITLES.get(step.procedure), task);
      activity.replaceChildren(line.element);
      table.reload((await follow(task, line.update)).status);
    } catch (failure) {
      activity.replaceChildren(failureNote(failure));
      buttons.forEach((button) => (button.disabled = false));
    } finally {
      running.delete(key);
    }
  }

  async function run(proposed) {
    const step = isDestructive(proposed) ? await counted(proposed) : proposed;
    if (step && (!isDestructive(step) || (await askToDelete(table, step)))) {
      const request = { procedure: step.procedure, mayDelete: isDestructive(step) ? step.files : 0 };
      watch(async () => ({ step, task: await table.api.post("maintenance", request) }));
    }
  }

  /** Finding the files that an expiry deletes reads the whole history, so it waits until someone asks. */
  async function counted(proposed) {
    const title = "Counting the files that it would delete…";
    activity.replaceChildren(h("div.progress", h("progress", { "aria-label": title }), title));
    buttons.forEach((button) => (button.disabled = true));
    try {
      const step = (await table.api.get("costs")).steps.find(({ procedure }) => procedure === proposed.procedure);
      activity.replaceChildren(step ? "" : empty("The table no longer needs this step."));
      return step;
    } catch (failure) {
      activity.replaceChildren(failureNote(failure));
      return undefined;
    } finally {
      buttons.forEach((button) => (button.disabled = false));
    }
  }

  function stepLine(step) {
    const title = TITLES.get(step.procedure) ?? step.procedure;
    const attributes = { onclick: () => run(step), "aria-label": `Run: ${title}` };
    const button = isDestructive(step)
      ? h("button.danger", attributes, "Run…")
      : h("button.primary", attributes, "Run");
    buttons.push(button);
    return h(
      "li",
      h(
        "div",
        h("strong", title),
        " ",
        h("code.muted", step.procedure),
        h("p", `Found: ${step.reason}. It ${step.cost}.`),
      ),
      table.summary.mayWrite && button,
    );
  }

  const { steps } = diagnosis;
  const element = card(
    steps.length ? `${count(steps.length, "step")} proposed` : "Nothing to do",
    [
      "What ",
      h("code", "serac maintain"),
      " finds, and would do in this order. Readers and writers can go on meanwhile.",
      !table.summary.mayWrite && " Running a step takes a write grant, on a server that is not read-only.",
    ],
    vitalSigns(diagnosis),
    steps.length ? h("ol.steps", steps.map(stepLine)) : noSteps(diagnosis),
    activity,
  );
  if (running.has(key)) {
    watch(() => running.get(key));
  }
  return element;
}

export function progressLine(title, task) {
  const bar = h("progress", { "aria-label": title });
  const text = h("span", `${title}…`);
  const stop = () => cancel(task).catch((failure) => (text.textContent = failure.message));
  return {
    element: h("div.progress", bar, text, h("button", { onclick: stop }, "Cancel")),
    update({ progress, millis = 0 }) {
      if (progress?.total) {
        bar.value = progress.done / progress.total;
      } else {
        bar.removeAttribute("value");
      }
      text.textContent = `${progress?.step || title}… ${(millis / 1000).toFixed(1)} s`;
    },
  };
}

function isDestructive(step) {
  return step.procedure === "expire_snapshots";
}

function askToDelete(table, step) {
  return confirmed(
    `Expire snapshots of ${table.names.at(-1)}?`,
    "Expire and delete",
    h("p", `Found: ${step.reason}. It ${step.cost}.`),
    h("p", "This cannot be undone. The heads of branches and tags keep their files."),
  );
}

function vitalSigns(health) {
  return figures([
    ["Small files", number(health.smallFiles), `of ${count(health.dataFiles, "data file")}`],
    ["Deleted rows", percent(health.deletedRows, health.rows), `${number(health.deletedRows)} still stored`],
    ["Position deletes", number(health.positionDeletes), "files and vectors"],
    ["Equality deletes", number(health.equalityDeletes), "joined on every read"],
    ["Manifests", number(health.manifests), "to plan a full scan"],
    ...(health.overlap === undefined ? [] : [["Sort overlap", number(health.overlap), "files for one key, at most"]]),
    ["Expirable snapshots", number(health.expirable), "past their retention"],
  ]);
}

function noSteps({ enabled }) {
  return empty(enabled ? "The table is healthy." : "The table's property serac.maintain.enabled is false.");
}
