
// Shows the entries that have the most of the rarest words searched for. "~" marks a word that is only related.
const [input, status, found] = ["input", "#status", "#found"].map((each) => document.querySelector(each));
const entries = [...document.querySelectorAll("article")].map((element) => ({
  element,
  words: element.dataset.words.split(" "),
}));
const SMALL = /^(a|an|the|i|my|we|our|it|is|are|do|does|can|if|of|to|in|on|for|with|what|how|when|you|and|or|s|t)$/;

function worth({ words }, typed) {
  const fits = (root) => root.startsWith(typed) || (root.length > 2 && typed.startsWith(root) && typed.length < root.length + 5);
  return words.some(fits) ? 1 : words.some((word) => word[0] === "~" && fits(word.slice(1))) ? 0.5 : 0;
}

input.hidden = false;
input.addEventListener("input", () => {
  const plain = input.value.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const typed = (plain.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !SMALL.test(word));
  const scores = entries.map(() => 0);
  for (const word of typed) {
    const worths = entries.map((entry) => worth(entry, word));
    const rarity = Math.log(1 + entries.length / (1 + worths.filter((each) => each === 1).length));
    worths.forEach((each, at) => (scores[at] += each * rarity));
  }
  const best = Math.max(...scores, 0);
  const near = [...scores.keys()].filter((at) => scores[at] > best * 0.6).sort((a, b) => scores[b] - scores[a]);
  found.replaceChildren(...near.map((at) => entries[at].element.cloneNode(true)));
  for (const part of document.querySelectorAll("main, nav")) part.hidden = typed.length > 0;
  status.textContent = !typed.length ? "" : near.length ? `${near.length} found, the nearest first.` : "Nothing found.";
});
