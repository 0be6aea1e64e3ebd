import pytest

from pictrait.trainer.collecting.loaded_study import joined_covariates


@pytest.mark.parametrize("title", ["age", "Age"])
def test_an_asked_covariate_is_told_apart_from_an_imported_one_of_its_name(title):
    joined = joined_covariates({"age": ["", "Under 25"], "country": ["", "Peru"]}, {title: ["31", ""]})
    assert joined == {"age-asked": ["", "Under 25"], "country": ["", "Peru"], title: ["31", ""]}
