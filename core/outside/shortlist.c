/* BLAS rounds differently from tile to tile and from CPU to CPU, so its products never become
 * scores. They are taken in single precision, and a node is dropped only if it falls short of the
 * top by more than their error can be. Distances rank as u.v - |v|^2 / 2 does, so each vector has
 * one more entry: 1 for a user, that bias for a node. */
#include "core/outside/shortlist.h"

#include "core/simd.h"
#include "core/sort.h"

#include <dlfcn.h>
#include <float.h>
#include <gsl/gsl_cblas.h>
#include <math.h>
#include <sys/resource.h>

enum { FEWEST_NODES = 2000, TILE = 512, CHUNK = 32 };

#define NO_VECTOR (-1e30F)

struct le_sieve {
    le_node node_count;
    size_t width;
    float *vectors; /* scaled so that none is longer than 1 */
    float *margins; /* by user: twice the greatest error of a product */
};

typedef struct {
    le_node nodes[LE_SHORTLIST_ROOM];
    le_key keys[LE_SHORTLIST_ROOM];
    size_t count, limit;
    float floor; /* infinite once the list has overflowed */
    uint32_t known;
} shortlist;

struct le_shortlists {
    const le_sieve *sieve;
    float *users, *products;
    shortlist *lists;
};

static __typeof__(cblas_sgemm) *sgemm;

/* On demand, since OpenBLAS starts threads, and hangs if it is refused address space. */
static void *load_blas(void *unused G_GNUC_UNUSED)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return NULL;
    void *const library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!library) return NULL;
    void (*const set_threads)(int) = (void (*)(int))dlsym(library, "openblas_set_num_threads");
    int (*const threading)(void) = (int (*)(void))dlsym(library, "openblas_get_parallel");
    /* The serial build is not safe in threads. The OpenMP one keeps to the calling thread. */
    enum { SERIAL, PTHREADS };
    if (!set_threads || !threading || threading() == SERIAL) return NULL;
    if (threading() == PTHREADS) set_threads(1);
    sgemm = (__typeof__(sgemm))dlsym(library, "cblas_sgemm");
    return NULL;
}

static double squared_length(const le_vectors *vectors, le_node node)
{
    const double *const vector = vectors->values + node * vectors->stride;
    double sum = 0;
    for (size_t i = 0; i < vectors->dimensions; i++)
        sum += vector[i] * vector[i];
    return sum;
}

le_sieve *le_sieve_new(le_pool *pool, const le_vectors *vectors, le_node node_count, bool euclidean)
{
    static GOnce once = G_ONCE_INIT;
    if (node_count < FEWEST_NODES) return NULL;
    g_once(&once, load_blas, NULL);
    double longest = 0;
    for (le_node v = 0; v < node_count; v++)
        longest = fmax(longest, sqrt(squared_length(vectors, v)));
    if (!sgemm || longest < 1e-100) return NULL;

    const size_t width = vectors->dimensions + 1;
    le_sieve *const sieve = le_new(pool, le_sieve, 1);
    float *const scaled = le_new(pool, float, node_count *width);
    float *const margins = le_new(pool, float, node_count);
    if (pool->failed) return NULL;
    for (le_node v = 0; v < node_count; v++) {
        const double length = sqrt(squared_length(vectors, v)) / longest;
        for (size_t i = 0; i < vectors->dimensions; i++)
            scaled[v * width + i] = (float)(vectors->values[v * vectors->stride + i] / longest);
        const float bias = euclidean ? (float)(-length * length / 2) : 0;
        scaled[v * width + width - 1] = vectors->has_vector[v] ? bias : NO_VECTOR;
        const double terms = length + (euclidean ? 0.5 : 0) + 1e-25;
        margins[v] = (float)(2 * (double)(width + 4) * FLT_EPSILON * terms);
    }
    *sieve = (le_sieve){node_count, width, scaled, margins};
    return sieve;
}

le_shortlists *le_shortlists_new(le_pool *pool, const le_sieve *sieve)
{
    le_shortlists *const lists = le_new(pool, le_shortlists, 1);
    if (!lists) return NULL;
    *lists = (le_shortlists){sieve, le_new(pool, float, LE_SHORTLIST_USERS * sieve->width),
                             le_new(pool, float, LE_SHORTLIST_USERS *TILE),
                             le_new(pool, shortlist, LE_SHORTLIST_USERS)};
    return lists;
}

/* Raises the floor to the worst of the top so far, less the margin. */
static void prune(shortlist *list, size_t top, float margin)
{
    if (list->count <= top) return;
    le_key keys[LE_SHORTLIST_ROOM];
    memcpy(keys, list->keys, list->count * sizeof *keys);
    list->floor = (float)le_score_of(le_select_key(keys, list->count, top - 1)) - margin;
    const le_key floor = le_key_of(list->floor);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->nodes[kept] = list->nodes[i];
        list->keys[kept] = list->keys[i];
        kept += list->keys[i] >= floor;
    }
    list->count = kept;
    list->limit = MIN(2 * kept + 16, LE_SHORTLIST_ROOM);
    if (kept < LE_SHORTLIST_ROOM * 3 / 4) return;
    list->floor = INFINITY;
    list->count = 0;
}

/* Takes in a user's products with the nodes from `first` on. */
LE_KERNEL static void sift(shortlist *list, const le_query *query, float margin, float *products,
                           size_t first, size_t count)
{
    for (size_t i = count; i < TILE; i++)
        products[i] = -INFINITY;
    for (; list->known < query->known_count && query->known[list->known] < first + count;)
        products[query->known[list->known++] - first] = -INFINITY;
    if (!query->rank_self && query->user >= first && query->user < first + count)
        products[query->user - first] = -INFINITY;
    for (size_t start = 0; start < count; start += CHUNK) {
        int32_t any = 0;
#pragma omp simd reduction(| : any)
        for (size_t i = 0; i < CHUNK; i++)
            any |= products[start + i] >= list->floor;
        for (size_t i = start; any && i < start + CHUNK; i++) {
            if (products[i] < list->floor) continue;
            list->nodes[list->count] = (le_node)(first + i);
            list->keys[list->count++] = le_key_of(products[i]);
            if (list->count == list->limit) prune(list, query->top, margin);
        }
    }
}

void le_shortlists_find(le_shortlists *lists, const le_query *const *queries, size_t count)
{
    const le_sieve *const sieve = lists->sieve;
    const size_t width = sieve->width;
    for (size_t i = 0; i < count; i++) {
        memcpy(lists->users + i * width, sieve->vectors + queries[i]->user * width,
               width * sizeof(float));
        lists->users[i * width + width - 1] = 1;
        shortlist *const list = &lists->lists[i];
        list->count = list->known = 0;
        list->limit = 2 * (size_t)queries[i]->top + 16;
        list->floor = NO_VECTOR / 2;
    }
    for (size_t first = 0; first < sieve->node_count && count > 0; first += TILE) {
        const size_t nodes = MIN(TILE, sieve->node_count - first);
        sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)nodes, (int)width, 1,
              lists->users, (int)width, sieve->vectors + first * width, (int)width, 0,
              lists->products, TILE);
        for (size_t i = 0; i < count; i++)
            sift(&lists->lists[i], queries[i], sieve->margins[queries[i]->user],
                 lists->products + i * TILE, first, nodes);
    }
    for (size_t i = 0; i < count; i++)
        prune(&lists->lists[i], queries[i]->top, sieve->margins[queries[i]->user]);
}

const le_node *le_shortlist(const le_shortlists *lists, size_t index, size_t *count)
{
    const shortlist *const list = &lists->lists[index];
    *count = list->count;
    return list->floor == INFINITY ? NULL : list->nodes;
}
