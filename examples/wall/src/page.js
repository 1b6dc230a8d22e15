// The Back button may show this page from memory, without the notes that were posted since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
