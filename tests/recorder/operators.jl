# Reads raw pairs (x, y), and writes the results for each.

function results(x, y)
    try
        $type[$results]
    catch error
        error isa DomainError ? [$type(NaN, NaN)] : rethrow()
    end
end

for (x, y) in Iterators.partition(reinterpret($type, read(stdin)), 2)
    write(stdout, results(x, y))
end
