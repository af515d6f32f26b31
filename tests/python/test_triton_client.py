"""`moot serve` through NVIDIA's client of the Open Inference Protocol."""

import numpy as np
import pytest
from optional import need
from program import Table
from serving import Server
from synthetic import blobs

need("geventhttpclient")
triton = need("tritonclient.http")


def test_the_client_finds_the_inputs_and_gets_the_answers_of_predict(cli):
    x, y = blobs(120, 1, 2)
    x[::7] = np.nan
    colours = np.array(["red", "šedá", "blue"], object)[(y + np.arange(120) % 2)]
    cli.write_csv("data.csv", np.column_stack([x, colours]), y, ["size", "colour", "class"])
    cli("fit", "forest-mean", "data.csv", "-o", "model.moot")
    expected = Table(cli("predict", "model.moot", "data.csv"))

    with Server(
        cli.folder, "model.moot", token="word", environment={"MOOT_TOKEN": "word"}
    ) as server:
        client = triton.InferenceServerClient(f"127.0.0.1:{server.port}")
        assert (
            client.is_server_live() and client.is_server_ready() and client.is_model_ready("model")
        )
        token = {"headers": server.headers}
        assert not client.is_model_ready("other", **token)
        assert client.get_server_metadata(**token)["name"] == "moot"
        declared = client.get_model_metadata("model", **token)["inputs"]
        columns = {"size": x[:, 0], "colour": colours}

        def infer(binary, **options):
            inputs = [triton.InferInput(item["name"], [120], item["datatype"]) for item in declared]
            for tensor in inputs:
                tensor.set_data_from_numpy(columns[tensor.name()], binary_data=binary)
            return client.infer("model", inputs, request_id="7", **token, **options)

        for options in [{}, {"request_compression_algorithm": "gzip"}]:
            result = infer(False, **options)
            assert result.get_response()["id"] == "7"
            assert result.as_numpy("prediction").tolist() == expected["prediction"]
            assert np.array_equal(result.as_numpy("probabilities"), expected.numbers("p_"))
        with pytest.raises(triton.InferenceServerException, match="binary_data=False"):
            infer(True)
