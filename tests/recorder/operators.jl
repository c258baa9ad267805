# Reads raw pairs (x, y), and writes the results for each.

results(x, y) = $type[$results]

for (x, y) in Iterators.partition(reinterpret($type, read(stdin)), 2)
    write(stdout, results(x, y))
end
