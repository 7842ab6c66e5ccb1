#!/bin/sh
# Common neighbours as a command. It reads the training links from $1, and writes rows
# "u v score" to $2. Pairs without a common neighbour get no row, hence unlisted=last:
#
#     linkeval run GRAPH -p command:run=examples/command.sh,unlisted=last
awk -F '\t' -v OFS='\t' '
    function add(from, to) { neighbor[from, degree[from]++] = to }
    {
        add($1, $2)
        if (ENVIRON["LINKEVAL_DIRECTED"] == "false") add($2, $1)
    }
    END {
        for (user in degree) {
            split("", common)
            for (i = 0; i < degree[user]; i++) {
                middle = neighbor[user, i]
                for (j = 0; (middle, j) in neighbor; j++) common[neighbor[middle, j]]++
            }
            for (node in common) print user, node, common[node]
        }
    }' <"$1" >"$2"
