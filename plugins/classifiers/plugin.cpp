#include "classifiers/columns.hpp"
#include "classifiers/forest.hpp"
#include "classifiers/knn.hpp"
#include "classifiers/lda.hpp"
#include "classifiers/logistic.hpp"
#include "classifiers/markov.hpp"
#include "classifiers/mlp.hpp"
#include "classifiers/naive_bayes.hpp"
#include "classifiers/perceptron.hpp"
#include "classifiers/qda.hpp"
#include "classifiers/sparse/cosine_knn.hpp"
#include "classifiers/sparse/multinomial_bayes.hpp"
#include "classifiers/tree.hpp"

MOOT_PLUGIN(moot::classifier<moot::Columns>(), moot::classifier<moot::Forest>(),
            moot::classifier<moot::ExtraTrees>(), moot::classifier<moot::Knn>(),
            moot::classifier<moot::Lda>(), moot::classifier<moot::LogisticRegression>(),
            moot::classifier<moot::Markov>(), moot::classifier<moot::Mlp>(),
            moot::classifier<moot::NaiveBayes>(), moot::classifier<moot::Perceptron>(),
            moot::classifier<moot::Qda>(), moot::classifier<moot::Tree>(),
            moot::classifier<moot::sparse::CosineKnn>(),
            moot::classifier<moot::sparse::MultinomialBayes>())
