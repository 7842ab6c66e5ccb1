/* Results into the bytes of results.h5. */
#include "eval/store/format.h"
#include "eval/store/h5.h"

static bool write_attribute(hid_t file, const char *name, int32_t value)
{
    g_auto(le_hid) space = H5Screate(H5S_SCALAR);
    g_auto(le_hid) attribute =
        H5Acreate2(file, name, H5T_STD_I32LE, space, H5P_DEFAULT, H5P_DEFAULT);
    return H5Awrite(attribute, H5T_NATIVE_INT32, &value) >= 0;
}

static bool write_tables(hid_t group, const le_listing *const *listings, const void *source)
{
    for (; *listings; listings++)
        if (!le_h5_write_table(group, *listings, source)) return false;
    return true;
}

static bool write_roc(hid_t file, const le_results *results)
{
    size_t rows = 0;
    for (le_place at = {0}; le_results_next(results, &at);)
        rows += at.piece->roc_count / LE_ROC_POINTS;
    g_auto(le_h5_stream) roc = {0};
    le_h5_create_matrix(&roc, file, "roc", rows, LE_ROC_POINTS);
    for (le_place at = {0}; le_results_next(results, &at);)
        le_h5_write_rows(&roc, at.piece->roc, at.piece->roc_count / LE_ROC_POINTS);
    return le_h5_done(&roc);
}

static bool write_matrices(hid_t group, const le_setting *setting)
{
    const le_piece *const columns = le_setting_columns(setting);
    if (!columns) return true;
    size_t degree_rows = 0, user_rows = 0;
    for (le_place at = {0}; le_setting_next(setting, &at);) {
        if (!at.piece->column_count) continue;
        degree_rows += at.piece->degree_count;
        user_rows += at.piece->user_count;
    }
    g_auto(le_h5_stream) degrees = {0};
    g_auto(le_h5_stream) users = {0};
    le_h5_create_matrix(&degrees, group, "degree_means", degree_rows, columns->column_count);
    le_h5_create_matrix(&users, group, "user_values", user_rows, columns->column_count);
    for (le_place at = {0}; le_setting_next(setting, &at);) {
        if (!at.piece->column_count) continue;
        le_h5_write_rows(&degrees, at.piece->degree_means, at.piece->degree_count);
        le_h5_write_rows(&users, at.piece->user_values, at.piece->user_count);
    }
    return le_h5_done(&degrees) && le_h5_done(&users);
}

static bool write_settings(hid_t file, const le_results *results)
{
    static const le_listing *const listings[] = {&le_columns_listing,
                                                 &le_degrees_listing,
                                                 &le_users_listing,
                                                 &le_out_degrees_listing,
                                                 &le_drawn_nodes_listing,
                                                 &le_drawn_links_listing,
                                                 NULL};
    g_auto(le_hid) properties = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(properties, false);
    g_auto(le_hid) parent = H5Gcreate2(file, "settings", H5P_DEFAULT, properties, H5P_DEFAULT);
    for (guint i = 0; i < results->settings->len; i++) {
        const le_setting *const setting = results->settings->pdata[i];
        g_autofree char *name = g_strdup_printf("%u", i + 1);
        g_auto(le_hid) group = H5Gcreate2(parent, name, H5P_DEFAULT, properties, H5P_DEFAULT);
        if (group < 0 || !write_tables(group, listings, setting) || !write_matrices(group, setting))
            return false;
    }
    return parent >= 0;
}

le_status le_format_encode(const le_results *results, int32_t lineage, le_pool *pool, char **bytes,
                           size_t *size, le_error *error)
{
    static const le_listing *const listings[] = {
        &le_about_listing,     &le_facts_listing,  &le_figures_listing,
        &le_published_listing, &le_pieces_listing, &le_values_listing,
        &le_audit_listing,     &le_notes_listing,  NULL};
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    g_auto(le_hid) creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_obj_track_times(creation, false);
    g_auto(le_hid) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 1 << 18, false);
    /* HDF5 first tries to open a file of this name, so it must be one that cannot exist. */
    g_auto(le_hid) file = H5Fcreate("/dev/null/results.h5", H5F_ACC_TRUNC, creation, access);
    const bool written = write_attribute(file, "format", LE_STORE_FORMAT) &&
                         write_attribute(file, "lineage", lineage) &&
                         write_tables(file, listings, results) && write_roc(file, results) &&
                         write_settings(file, results) && H5Fflush(file, H5F_SCOPE_GLOBAL) >= 0;
    const ssize_t length = written ? H5Fget_file_image(file, NULL, 0) : -1;
    if (length < 0) return le_fail(error, "HDF5 could not hold the results; is memory short?");
    *size = (size_t)length;
    *bytes = le_new(pool, char, *size);
    if (!*bytes || H5Fget_file_image(file, *bytes, *size) < 0) return le_out_of_memory(error);
    return LE_OK;
}
