"""Arguments that carry the labels of classes."""

import pandas as pd

import rcompat as rc


def test_a_loss_with_labels_goes_by_them():
    def nodes(loss):
        data = rc.datasets.load("kyphosis")
        return rc.rpart("Kyphosis ~ .", data, parms={"loss": loss}, xval=0).frame

    reversed_labels = ["present", "absent"]
    labelled = pd.DataFrame([[0, 4], [1, 0]], reversed_labels, reversed_labels)
    assert nodes(labelled).equals(nodes([[0, 1], [4, 0]]))
    assert not nodes(labelled).equals(nodes(labelled.to_numpy()))
