"""The means of the trials of Calder and García Trillos on S², each with its standard error.

They are computed from `error.csv` in github.com/jwcalder/kNNSpectralRates at f1e12fb (MIT), which
has 100 trials for each m. In a trial, `values` is the mean absolute error of the copies of one
eigenvalue, and `lost` the mean share of their eigenvectors' squares outside the true eigenspace.
"""

TRIALS = 100
COLUMNS = ("values_2", "values_6", "lost_2", "lost_6")
# By the graph and m, a mean and its standard error for each column.
STORED = {
    ("epsilon", 4096): (
        (0.07919, 0.0021),
        (0.3384, 0.0038),
        (0.003982, 0.0001),
        (0.01368, 0.00031),
    ),
    ("epsilon", 8192): (
        (0.05639, 0.0017),
        (0.2539, 0.0024),
        (0.002017, 5.4e-05),
        (0.007099, 0.00014),
    ),
    ("epsilon", 16384): (
        (0.03642, 0.0011),
        (0.1911, 0.0018),
        (0.001093, 3e-05),
        (0.003898, 8.7e-05),
    ),
    ("epsilon", 32768): (
        (0.02611, 0.00088),
        (0.1468, 0.0013),
        (0.0005967, 1.4e-05),
        (0.002055, 3.9e-05),
    ),
    ("knn", 4096): ((0.08647, 0.00082), (0.2175, 0.0046), (0.001792, 4.3e-05), (0.009267, 0.00021)),
    ("knn", 8192): (
        (0.07168, 0.00056),
        (0.1471, 0.0034),
        (0.0008441, 1.9e-05),
        (0.004708, 9.7e-05),
    ),
    ("knn", 16384): (
        (0.05889, 0.00037),
        (0.09852, 0.0022),
        (0.0004312, 1.1e-05),
        (0.002413, 5.2e-05),
    ),
    ("knn", 32768): (
        (0.04918, 0.00033),
        (0.07306, 0.0018),
        (0.0002132, 4.5e-06),
        (0.001168, 2.1e-05),
    ),
}
