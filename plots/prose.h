/* The sentences that say what was done and what came of it. The caller frees each text. */
#ifndef LE_PROSE_H
#define LE_PROSE_H

#include "plots/view.h"

/* "Precision@10" */
char *le_measure_title(const le_setting *setting, le_measure measure);

/* The name, or the dataset's, with the dataset's note if it is short, and its split if that leaks
 * or is one of several. */
char *le_qualified_name(const le_view *view, const le_setting *setting, const char *name);
char *le_dataset_title(const le_view *view, const le_setting *setting);

/* The same, with the probe share where the dataset has several. */
char *le_setting_title(const le_view *view, const le_setting *setting);

/* The end of a caption, with a space before it: the settings' long notes, and the results' own.
 * A NULL setting stands for all. */
char *le_notes(const le_view *view, const GPtrArray *settings);
char *le_setting_notes(const le_view *view, const le_setting *setting);

/* "50% of the links hidden at random, 30 runs", and all else that bends the numbers. */
char *le_protocol_phrase(const le_setting *setting, bool with_probe);

/* What intervals and tests count: "runs", "users" or "degrees". */
const char *le_units_word(const le_setting *setting);

/* The most runs that any predictor has. */
size_t le_setting_run_count(const le_setting *setting);

/* The fact, or "". */
const char *le_fact(const le_fields *fields, const char *key);
bool le_setting_leaks(const le_setting *setting);

/* Who wins, by how much and how surely. NULL if nothing was measured. */
char *le_verdict(const le_view *view, const le_setting *setting);

/* The ranking of the setting's peers on the first metric, whose title it sets; empty unless the
 * setting is the first of them. Then the verdict on it, or NULL. */
le_ranking le_leading_ranking(const le_view *view, const le_setting *setting, char **title);
char *le_overall_verdict(const le_view *view, const le_setting *setting);

/* Names the published values that nothing measured matches; NULL if there are none. */
char *le_unmatched_sentence(const le_results *results);

/* A paragraph for a paper's methods section, and the BibTeX that goes with it. */
char *le_methods(const le_view *view);
char *le_bibtex(const le_view *view);

#endif
